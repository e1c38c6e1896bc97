package mrgo;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;

/** One row of the student file. */
public class StudentWritable implements Writable {
  private int id;
  private String name = "";
  private double height;

  public StudentWritable() {}

  public StudentWritable(int id, String name, double height) {
    this.id = id;
    this.name = name;
    this.height = height;
  }

  public double getHeight() {
    return height;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeInt(id);
    out.writeUTF(name);
    out.writeDouble(height);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    id = in.readInt();
    name = in.readUTF();
    height = in.readDouble();
  }

  @Override
  public String toString() {
    return id + "\t" + name + "\t" + height;
  }
}
