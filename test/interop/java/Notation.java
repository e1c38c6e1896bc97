package interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.*;
import org.apache.hadoop.record.Buffer;

/** Builds values from the words of Go's specimen.Describe. */
@SuppressWarnings({"deprecation", "rawtypes", "unchecked"})
final class Notation {
  /** A typed-bytes value under one of the codes 50 to 200. */
  record Custom(int code, byte[] payload) {}

  private final Iterator<String> words;

  Notation(String text) {
    words = Arrays.asList(text.split(" ")).iterator();
  }

  static Writable writable(String text) throws Exception {
    return (Writable) new Notation(text).next();
  }

  Object next() throws Exception {
    String kind = words.next();
    return switch (kind) {
      case "Text" -> new Text(bytes());
      case "Bytes" -> new BytesWritable(bytes());
      case "Boolean" -> new BooleanWritable(Boolean.parseBoolean(words.next()));
      case "Byte" -> new ByteWritable(Byte.parseByte(words.next()));
      case "Short" -> new ShortWritable(Short.parseShort(words.next()));
      case "Int" -> new IntWritable(integer());
      case "Long" -> new LongWritable(Long.parseLong(words.next()));
      case "VInt" -> new VIntWritable(integer());
      case "VLong" -> new VLongWritable(Long.parseLong(words.next()));
      case "Float" -> new FloatWritable(Float.parseFloat(words.next()));
      case "Double" -> new DoubleWritable(Double.parseDouble(words.next()));
      case "Null" -> NullWritable.get();
      case "MD5" -> new MD5Hash(bytes());
      case "Array" -> new ArrayWritable((Class) Class.forName(words.next()), fill(new ArrayList<>()).toArray(new Writable[0]));
      case "Map" -> fill(new MapWritable());
      case "SortedMap" -> fill(new SortedMapWritable());
      case "new" -> construct(Class.forName(words.next()), fill(new ArrayList<>()).toArray());
      case "bytes" -> new Buffer(bytes());
      case "string" -> new String(bytes(), UTF_8);
      case "bool" -> Boolean.valueOf(words.next());
      case "int8" -> Byte.valueOf(words.next());
      case "int32" -> Integer.valueOf(words.next());
      case "int64" -> Long.valueOf(words.next());
      case "float32" -> Float.valueOf(words.next());
      case "float64" -> Double.valueOf(words.next());
      case "vector" -> fill(new ArrayList<>());
      case "list" -> fill(new LinkedList<>());
      case "map" -> fill(new LinkedHashMap<>());
      case "custom" -> custom(integer(), new String(bytes(), UTF_8), bytes());
      default -> throw new IllegalArgumentException("no kind of value named " + kind);
    };
  }

  private int integer() {
    return Integer.parseInt(words.next());
  }

  private byte[] bytes() {
    return HexFormat.of().parseHex(words.next().substring(1));
  }

  private List<Object> fill(List<Object> list) throws Exception {
    for (int n = integer(); n > 0; n--) {
      list.add(next());
    }
    return list;
  }

  private Map fill(Map map) throws Exception {
    for (int n = integer(); n > 0; n--) {
      map.put(next(), next());
    }
    return map;
  }

  private static Object construct(Class<?> type, Object[] fields) throws ReflectiveOperationException {
    for (var constructor : type.getConstructors()) {
      if (constructor.getParameterCount() == fields.length) {
        return constructor.newInstance(fields);
      }
    }
    throw new NoSuchMethodException(type + " with " + fields.length + " fields");
  }

  private static Custom custom(int code, String className, byte[] body) throws IOException {
    var out = new DataOutputBuffer();
    if (!className.isEmpty()) {
      WritableUtils.writeString(out, className);
    }
    out.write(body);
    return new Custom(code, Arrays.copyOf(out.getData(), out.getLength()));
  }
}
