package mrgo;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;

/** A partial result of the student job. */
public class HeightSum implements Writable {
  double sum;
  long count;

  static HeightSum of(Iterable<HeightSum> parts) {
    HeightSum total = new HeightSum();
    for (HeightSum part : parts) {
      total.sum += part.sum;
      total.count += part.count;
    }
    return total;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeDouble(sum);
    out.writeLong(count);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    sum = in.readDouble();
    count = in.readLong();
  }
}
