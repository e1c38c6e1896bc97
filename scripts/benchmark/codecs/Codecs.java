import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import mrgo.StudentWritable;
import mrgo.TrafficWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.typedbytes.TypedBytesInput;
import org.apache.hadoop.typedbytes.TypedBytesOutput;
import org.apache.hadoop.typedbytes.TypedBytesWritableInput;
import org.apache.hadoop.typedbytes.TypedBytesWritableOutput;

/** The twin of main.go, on Hadoop's own classes. Each case has a JVM to itself, so its calls are inlined. */
public final class Codecs {
  private static final int VALUES = 1 << 16;
  private static final int ROUNDS = 7;
  private static final long ROUND_NANOS = 50_000_000;
  private static final long WARM_UP_NANOS = 1_000_000_000;
  private static final int TRAFFIC_CODE = 101;
  private static final String[] NAMES = {"张三", "李秀英", "欧阳子涵", "王伟"};

  private interface Step {
    void apply(Writable value) throws IOException;
  }

  private interface Pass {
    void run() throws IOException;
  }

  private static Writable value(String kind, int i) {
    long n = (i + 1) * 0x9e3779b97f4a7c15L >>> 1;
    return switch (kind) {
      case "long" -> new LongWritable(n);
      case "vlong" -> new VLongWritable(n >> (n & 63));
      case "text" -> new Text(Long.toString(13_000_000_000L + n % 1_000_000_000));
      case "student" -> new StudentWritable(i, NAMES[(int) (n >> 8 & 3)], (1450 + n % 500) / 10.0);
      case "traffic" -> new TrafficWritable(n & 0xff, n >> 8 & 0xff, n >> 16 & 0xffff, n >> 32);
      default -> throw new IllegalArgumentException(kind);
    };
  }

  public static void main(String[] args) throws IOException {
    String kind = args[1];
    var out = new DataOutputBuffer();
    var in = new DataInputBuffer();
    Step write = args[0].equals("typed") ? typedWriter(kind, out) : value -> value.write(out);
    Step read = args[0].equals("typed") ? typedReader(kind, in) : value -> value.readFields(in);

    Writable[] values = new Writable[VALUES];
    Arrays.setAll(values, i -> value(kind, i));
    Pass writeAll = () -> {
      out.reset();
      for (Writable value : values) {
        write.apply(value);
      }
    };
    writeAll.run();
    byte[] data = Arrays.copyOf(out.getData(), out.getLength());
    Writable reused = value(kind, 0);
    Pass readAll = () -> {
      in.reset(data, data.length);
      for (int i = 0; i < VALUES; i++) {
        read.apply(reused);
      }
    };

    Pass pass = args[2].equals("write") ? writeAll : readAll;
    nanosPerValue(pass, WARM_UP_NANOS);
    double[] times = new double[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      times[i] = nanosPerValue(pass, ROUND_NANOS);
    }
    Arrays.sort(times);

    write.apply(reused);
    var checksum = new CRC32();
    checksum.update(out.getData(), 0, out.getLength());
    System.out.println(times[ROUNDS / 2] + " " + checksum.getValue());
  }

  private static double nanosPerValue(Pass pass, long nanos) throws IOException {
    long start = System.nanoTime();
    long passes = 0;
    for (; System.nanoTime() - start < nanos; passes++) {
      pass.run();
    }
    return (double) (System.nanoTime() - start) / passes / VALUES;
  }

  private static Step typedWriter(String kind, DataOutputBuffer out) {
    var typed = new TypedBytesOutput(out);
    var writables = new TypedBytesWritableOutput(typed);
    var body = new DataOutputBuffer();
    return switch (kind) {
      case "long" -> value -> writables.writeLong((LongWritable) value);
      case "text" -> value -> writables.writeText((Text) value);
      default -> value -> {
        value.write(body.reset());
        typed.writeBytes(Arrays.copyOf(body.getData(), body.getLength()), TRAFFIC_CODE);
      };
    };
  }

  private static Step typedReader(String kind, DataInputBuffer in) {
    var typed = new TypedBytesInput(in);
    var writables = new TypedBytesWritableInput(typed);
    var body = new DataInputBuffer();
    Step readBody = switch (kind) {
      case "long" -> value -> writables.readLong((LongWritable) value);
      case "text" -> value -> writables.readText((Text) value);
      default -> value -> {
        byte[] bytes = typed.readBytes();
        body.reset(bytes, bytes.length);
        value.readFields(body);
      };
    };
    return value -> {
      typed.skipType();
      readBody.apply(value);
    };
  }
}
