package mrgo;

import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** How often each word occurs; words are split at ASCII white space. */
final class WordCountJob {
  static void configure(Job job, String form) {
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    job.setMapperClass(WordMapper.class);
    job.setReducerClass(LongSumReducer.class);
    switch (form) {
      case "plain" -> {}
      case "combiner" -> job.setCombinerClass(LongSumReducer.class);
      case "tuned" -> job.setMapperClass(TunedMapper.class);
      default -> throw Oracle.noSuchForm(form);
    }
  }

  static class WordMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
    private static final LongWritable ONE = new LongWritable(1);
    private final Text word = new Text();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      StringTokenizer words = new StringTokenizer(line.toString(), " \t\n\013\f\r");
      while (words.hasMoreTokens()) {
        word.set(words.nextToken());
        context.write(word, ONE);
      }
    }
  }

  static class TunedMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final SumTable table = new SumTable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      byte[] row = line.getBytes();
      int length = line.getLength();
      int start = 0;
      for (int i = 0; i <= length; i++) {
        if (i == length || row[i] == ' ' || row[i] >= '\t' && row[i] <= '\r') {
          if (i > start) {
            table.add(table.find(row, start, i), 1);
            if (table.isFull()) {
              cleanup(context);
            }
          }
          start = i + 1;
        }
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      LongWritable count = new LongWritable();
      table.drain(
          (word, sums, at) -> {
            count.set(sums[at]);
            context.write(word, count);
          });
    }
  }
}
