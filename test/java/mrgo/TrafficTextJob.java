package mrgo;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** The traffic job with its four numbers in one Text, and no Writable of its own. */
final class TrafficTextJob {
  static void configure(Job job, String form) {
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    job.setMapperClass(RowMapper.class);
    job.setReducerClass(SumReducer.class);
    switch (form) {
      case "plain" -> {}
      case "combiner" -> job.setCombinerClass(SumReducer.class);
      default -> throw Oracle.noSuchForm(form);
    }
  }

  static class RowMapper extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      String numbers = String.join("\t", fields[6], fields[7], fields[8], fields[9]);
      context.write(new Text(fields[1]), new Text(numbers));
    }
  }

  static class SumReducer extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text phone, Iterable<Text> parts, Context context)
        throws IOException, InterruptedException {
      long[] sums = new long[4];
      for (Text part : parts) {
        String[] numbers = part.toString().split("\t");
        for (int i = 0; i < sums.length; i++) {
          sums[i] += Long.parseLong(numbers[i]);
        }
      }
      context.write(phone, new Text(sums[0] + "\t" + sums[1] + "\t" + sums[2] + "\t" + sums[3]));
    }
  }
}
