package mrgo;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.io.Text;

/**
 * Sums by byte-string key, for the tuned mappers: open addressing in one array of longs.
 *
 * <p>A slot is a header, the key's first 16 bytes, then the sums, so that finding a short key and
 * adding to it touches one place in memory. The header holds the key's length plus one (zero marks
 * a free slot) and, for a longer key, the place of its rest in {@code tails}.
 */
final class SumTable {
  /** Receives a key and its sums, which start at {@code sums[at]}. */
  interface Sink {
    void accept(Text key, long[] sums, int at) throws IOException, InterruptedException;
  }

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int INLINE = 16;
  private static final int SUMS = 3;
  // With four sums a key, the full table and its predecessor take 340 MB of a task's default 820.
  private static final int MAX_CAPACITY = 1 << 22;
  private static final int MAX_TAILS = 32 << 20;

  private final int stride;
  private int capacity = 1 << 12;
  private int size;
  private long[] slots;
  private byte[] tails = new byte[1 << 12];
  private int tailsLength;

  SumTable(int sumsPerKey) {
    stride = SUMS + sumsPerKey;
    slots = new long[capacity * stride];
  }

  /** Returns the place of the key's sums, for {@link #add}. It holds until the next call. */
  int find(byte[] row, int start, int end) {
    if (size >= capacity / 2 && capacity < MAX_CAPACITY) {
      grow();
    }
    int length = end - start;
    int rest = Math.max(0, length - INLINE);
    long first = word(row, start, end);
    long second = word(row, start + 8, end);
    for (int at = home(first, second, row, end - rest, end); ; at = next(at)) {
      long header = slots[at];
      if (header == 0) {
        slots[at] = (long) keep(row, end - rest, rest) << 32 | length + 1;
        slots[at + 1] = first;
        slots[at + 2] = second;
        size++;
        return at + SUMS;
      }
      int tail = (int) (header >>> 32);
      if (slots[at + 1] == first && slots[at + 2] == second && (int) header == length + 1
          && (rest == 0 || Arrays.equals(tails, tail, tail + rest, row, end - rest, end))) {
        return at + SUMS;
      }
    }
  }

  void add(int at, long amount) {
    slots[at] += amount;
  }

  /** Tells whether the table must be drained before another key goes in. */
  boolean isFull() {
    return size >= MAX_CAPACITY / 4 * 3 || tailsLength >= MAX_TAILS;
  }

  /** Hands every key to sink, in no order, and empties the table. */
  void drain(Sink sink) throws IOException, InterruptedException {
    Text key = new Text();
    byte[] head = new byte[INLINE];
    for (int at = 0; at < slots.length; at += stride) {
      if (slots[at] != 0) {
        int length = (int) slots[at] - 1;
        WORDS.set(head, 0, slots[at + 1]);
        WORDS.set(head, 8, slots[at + 2]);
        key.set(head, 0, Math.min(length, INLINE));
        if (length > INLINE) {
          key.append(tails, (int) (slots[at] >>> 32), length - INLINE);
        }
        sink.accept(key, slots, at + SUMS);
        Arrays.fill(slots, at, at + stride, 0);
      }
    }
    size = 0;
    tailsLength = 0;
  }

  private void grow() {
    long[] old = slots;
    capacity *= 2;
    slots = new long[capacity * stride];
    for (int from = 0; from < old.length; from += stride) {
      if (old[from] != 0) {
        int tail = (int) (old[from] >>> 32);
        int rest = Math.max(0, (int) old[from] - 1 - INLINE);
        int at = home(old[from + 1], old[from + 2], tails, tail, tail + rest);
        while (slots[at] != 0) {
          at = next(at);
        }
        System.arraycopy(old, from, slots, at, stride);
      }
    }
  }

  private int keep(byte[] row, int start, int length) {
    if (tailsLength + length > tails.length) {
      tails = Arrays.copyOf(tails, 2 * (tailsLength + length));
    }
    System.arraycopy(row, start, tails, tailsLength, length);
    tailsLength += length;
    return tailsLength - length;
  }

  private int home(long first, long second, byte[] rest, int start, int end) {
    long hash = mix(mix(first) ^ second);
    for (int i = start; i < end; i += 8) {
      hash = mix(hash ^ word(rest, i, end));
    }
    return ((int) mix(hash) & capacity - 1) * stride;
  }

  private int next(int at) {
    return at + stride == slots.length ? 0 : at + stride;
  }

  private static long mix(long value) {
    value *= 0x9E3779B97F4A7C15L;
    return value ^ value >>> 32;
  }

  /** Returns up to eight bytes from start, padded with zeros past end. */
  private static long word(byte[] row, int start, int end) {
    int length = end - start;
    if (length <= 0) {
      return 0;
    }
    if (start + 8 <= row.length) {
      long word = (long) WORDS.get(row, start);
      return length >= 8 ? word : word & (1L << 8 * length) - 1;
    }
    long word = 0;
    for (int i = end - 1; i >= start; i--) {
      word = word << 8 | row[i] & 0xFF;
    }
    return word;
  }
}
