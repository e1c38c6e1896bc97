package interop;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;

/** A custom Writable of one writeUTF field. */
public final class Name implements Writable {
  private String text = "";

  public Name() {}

  public Name(String text) {
    this.text = text;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeUTF(text);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    text = in.readUTF();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Name name && name.text.equals(text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
