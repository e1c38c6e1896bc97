package mrgo;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** The mean height and the number of students, from rows of id,name,height. */
final class StudentJob {
  private static final Text ALL = new Text("all");

  static void configure(Job job, String form) {
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    switch (form) {
      case "plain", "exact" -> {
        job.setMapperClass(RowMapper.class);
        job.setMapOutputValueClass(StudentWritable.class);
        job.setReducerClass(form.equals("exact") ? ExactReducer.class : MeanReducer.class);
      }
      case "combiner" -> {
        job.setMapperClass(HeightMapper.class);
        job.setMapOutputValueClass(HeightSum.class);
        job.setCombinerClass(SumCombiner.class);
        job.setReducerClass(SumReducer.class);
      }
      case "tuned" -> {
        job.setMapperClass(TunedMapper.class);
        job.setMapOutputValueClass(HeightSum.class);
        job.setReducerClass(SumReducer.class);
      }
      default -> throw Oracle.noSuchForm(form);
    }
  }

  private static void report(TaskInputOutputContext<?, ?, Text, Text> context, Number mean, long count)
      throws IOException, InterruptedException {
    context.write(new Text("平均身高"), new Text(String.format(Locale.ROOT, "%.2f", mean)));
    context.write(new Text("学生人数"), new Text(Long.toString(count)));
  }

  static class RowMapper extends Mapper<LongWritable, Text, Text, StudentWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      if (fields.length >= 3) {
        int id = Integer.parseInt(fields[0].trim());
        double height = Double.parseDouble(fields[2].trim());
        context.write(ALL, new StudentWritable(id, fields[1].trim(), height));
      }
    }
  }

  static class MeanReducer extends Reducer<Text, StudentWritable, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<StudentWritable> students, Context context)
        throws IOException, InterruptedException {
      double sum = 0;
      long count = 0;
      for (StudentWritable student : students) {
        sum += student.getHeight();
        count++;
      }
      report(context, sum / count, count);
    }
  }

  /** A running sum of doubles can land just below a tie; this one cannot. */
  static class ExactReducer extends Reducer<Text, StudentWritable, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<StudentWritable> students, Context context)
        throws IOException, InterruptedException {
      BigDecimal sum = BigDecimal.ZERO;
      long count = 0;
      for (StudentWritable student : students) {
        sum = sum.add(BigDecimal.valueOf(student.getHeight()));
        count++;
      }
      report(context, sum.divide(BigDecimal.valueOf(count), 2, RoundingMode.HALF_UP), count);
    }
  }

  static class HeightMapper extends Mapper<LongWritable, Text, Text, HeightSum> {
    private final HeightSum one = new HeightSum();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      if (fields.length >= 3) {
        one.sum = Double.parseDouble(fields[2].trim());
        one.count = 1;
        context.write(ALL, one);
      }
    }
  }

  static class SumCombiner extends Reducer<Text, HeightSum, Text, HeightSum> {
    @Override
    protected void reduce(Text key, Iterable<HeightSum> parts, Context context)
        throws IOException, InterruptedException {
      context.write(key, HeightSum.of(parts));
    }
  }

  static class SumReducer extends Reducer<Text, HeightSum, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<HeightSum> parts, Context context)
        throws IOException, InterruptedException {
      HeightSum total = HeightSum.of(parts);
      report(context, total.sum / total.count, total.count);
    }
  }

  static class TunedMapper extends Mapper<LongWritable, Text, Text, HeightSum> {
    private final HeightSum total = new HeightSum();

    @Override
    protected void map(LongWritable offset, Text line, Context context) {
      byte[] row = line.getBytes();
      int end = line.getLength();
      int start = Fields.end(row, Fields.end(row, 0, end, ',') + 1, end, ',') + 1;
      if (start < end) {
        total.sum += parseHeight(row, start, Fields.end(row, start, end, ','));
        total.count++;
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      if (total.count > 0) {
        context.write(ALL, total);
      }
    }

    /** Up to 15 digits and their power of ten are exact doubles, so one division rounds rightly. */
    private static double parseHeight(byte[] row, int start, int end) {
      long digits = 0;
      long divisor = 1;
      boolean fraction = false;
      boolean simple = start < end && end - start <= 15;
      for (int i = start; simple && i < end; i++) {
        if (row[i] >= '0' && row[i] <= '9') {
          digits = digits * 10 + row[i] - '0';
          divisor *= fraction ? 10 : 1;
        } else {
          simple = row[i] == '.' && !fraction && i > start;
          fraction = true;
        }
      }
      if (simple) {
        return (double) digits / divisor;
      }
      return Double.parseDouble(new String(row, start, end - start, StandardCharsets.UTF_8));
    }
  }
}
