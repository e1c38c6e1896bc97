package mrgo;

import java.nio.charset.StandardCharsets;

/** Parsing in place, for the tuned mappers. */
final class Fields {
  /** Returns the index of the first separator at or after start, or end if there is none. */
  static int end(byte[] row, int start, int end, char separator) {
    for (int i = start; i < end; i++) {
      if (row[i] == separator) {
        return i;
      }
    }
    return end;
  }

  /** Gives the result of Long.parseLong, with no String for a plain number of up to 18 digits. */
  static long parseLong(byte[] row, int start, int end) {
    long value = 0;
    int i = start;
    for (; i < end && row[i] >= '0' && row[i] <= '9'; i++) {
      value = value * 10 + row[i] - '0';
    }
    if (i == end && start < end && end - start <= 18) {
      return value;
    }
    return Long.parseLong(new String(row, start, end - start, StandardCharsets.UTF_8));
  }
}
