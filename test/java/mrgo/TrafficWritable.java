package mrgo;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;

/** The packets and bytes that a phone sent and received. */
public class TrafficWritable implements Writable {
  private long packetsUp;
  private long packetsDown;
  private long bytesUp;
  private long bytesDown;

  public TrafficWritable() {}

  public TrafficWritable(long packetsUp, long packetsDown, long bytesUp, long bytesDown) {
    set(packetsUp, packetsDown, bytesUp, bytesDown);
  }

  public final void set(long packetsUp, long packetsDown, long bytesUp, long bytesDown) {
    this.packetsUp = packetsUp;
    this.packetsDown = packetsDown;
    this.bytesUp = bytesUp;
    this.bytesDown = bytesDown;
  }

  public void add(TrafficWritable other) {
    packetsUp += other.packetsUp;
    packetsDown += other.packetsDown;
    bytesUp += other.bytesUp;
    bytesDown += other.bytesDown;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeLong(packetsUp);
    out.writeLong(packetsDown);
    out.writeLong(bytesUp);
    out.writeLong(bytesDown);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    set(in.readLong(), in.readLong(), in.readLong(), in.readLong());
  }

  @Override
  public String toString() {
    return packetsUp + "\t" + packetsDown + "\t" + bytesUp + "\t" + bytesDown + "\t";
  }
}
