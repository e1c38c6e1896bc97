package mrgo;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Packets and bytes per phone, from a log of 11 tab-separated columns. */
final class TrafficJob {
  static void configure(Job job, String form) {
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(TrafficWritable.class);
    job.setMapperClass(RowMapper.class);
    job.setReducerClass(SumReducer.class);
    switch (form) {
      case "plain" -> {}
      case "combiner" -> job.setCombinerClass(SumReducer.class);
      case "tuned" -> job.setMapperClass(TunedMapper.class);
      default -> throw Oracle.noSuchForm(form);
    }
  }

  static class RowMapper extends Mapper<LongWritable, Text, Text, TrafficWritable> {
    private final Text phone = new Text();
    private final TrafficWritable traffic = new TrafficWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      phone.set(fields[1]);
      traffic.set(
          Long.parseLong(fields[6]),
          Long.parseLong(fields[7]),
          Long.parseLong(fields[8]),
          Long.parseLong(fields[9]));
      context.write(phone, traffic);
    }
  }

  static class SumReducer extends Reducer<Text, TrafficWritable, Text, TrafficWritable> {
    private final TrafficWritable total = new TrafficWritable();

    @Override
    protected void reduce(Text phone, Iterable<TrafficWritable> parts, Context context)
        throws IOException, InterruptedException {
      total.set(0, 0, 0, 0);
      for (TrafficWritable part : parts) {
        total.add(part);
      }
      context.write(phone, total);
    }
  }

  static class TunedMapper extends Mapper<LongWritable, Text, Text, TrafficWritable> {
    private final SumTable table = new SumTable(4);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      byte[] row = line.getBytes();
      int length = line.getLength();
      int start = Fields.end(row, 0, length, '\t') + 1;
      int end = Fields.end(row, start, length, '\t');
      int at = table.find(row, start, end);
      for (int column = 2; column <= 9; column++) {
        start = end + 1;
        end = Fields.end(row, start, length, '\t');
        if (column >= 6) {
          table.add(at + column - 6, Fields.parseLong(row, start, end));
        }
      }
      if (table.isFull()) {
        cleanup(context);
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      TrafficWritable traffic = new TrafficWritable();
      table.drain(
          (phone, sums, at) -> {
            traffic.set(sums[at], sums[at + 1], sums[at + 2], sums[at + 3]);
            context.write(phone, traffic);
          });
    }
  }
}
