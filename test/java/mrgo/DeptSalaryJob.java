package mrgo;

import java.io.IOException;
import java.math.BigDecimal;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Total salary per department, from rows of empno,ename,job,mgr,hiredate,sal,comm,deptno. */
final class DeptSalaryJob {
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
      String[] fields = line.toString().split(",");
      context.write(new Text(fields[7].trim()), new Text(fields[5].trim()));
    }
  }

  static class SumReducer extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text department, Iterable<Text> salaries, Context context)
        throws IOException, InterruptedException {
      BigDecimal total = BigDecimal.ZERO;
      for (Text salary : salaries) {
        total = total.add(new BigDecimal(salary.toString()));
      }
      context.write(department, new Text(total.stripTrailingZeros().toPlainString()));
    }
  }
}
