package io.sluice.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BytesTest {
    @Test
    void searchesAndCountsAgreeWithALoop() {
        Random random = new Random(5);
        byte[] rare = {',', '"', '\n', '\r', ',' + 1, '\n' + 1, (byte) (',' | 0x80), 0, 1, -1};
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = new byte[random.nextInt(40)];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = random.nextInt(6) == 0 ? rare[random.nextInt(rare.length)] : (byte) 'a';
            }
            int to = random.nextInt(bytes.length + 1);
            int from = random.nextInt(to + 1);
            int expected = from;
            while (expected < to && ",\n\r".indexOf(bytes[expected]) < 0) {
                expected++;
            }
            assertThat(Bytes.fieldEnd(bytes, from, to, ',')).isEqualTo(expected);
            assertThat(Bytes.countMarks(bytes, from, to, ','))
                    .isEqualTo(IntStream.range(from, to)
                            .filter(i -> ",\"\n\r".indexOf(bytes[i]) >= 0)
                            .count());
        }
    }
}
