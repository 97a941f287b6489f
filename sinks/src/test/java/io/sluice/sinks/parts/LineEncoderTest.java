package io.sluice.sinks.parts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.format.Compression;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class LineEncoderTest {
    @Test
    void numbersAreSpeltAsJavaSpellsThem() throws IOException {
        Random random = new Random(11);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        LineEncoder line = new LineEncoder(Compression.NONE, out, (row, encoder) -> {});
        List<String> expected = new ArrayList<>();
        for (int round = 0; round < 20_000; round++) {
            long integer = round == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
            BigDecimal decimal = new BigDecimal(new BigInteger(random.nextInt(70), random), random.nextInt(-2, 22));
            decimal = random.nextBoolean() ? decimal : decimal.negate();
            line.writeNumber(integer);
            line.write(' ');
            line.writeNumber(decimal);
            line.endLine();
            expected.add(integer + " " + decimal.toPlainString());
            if (random.nextInt(20) == 0) {
                line.flush();
            }
        }
        line.flush();
        assertThat(out.toString(UTF_8).lines().toList()).isEqualTo(expected);
    }

    @Test
    void blocksThatAreCompressedSideBySideKeepTheirOrder() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        LineEncoder line = new LineEncoder(Compression.GZIP, out, (row, encoder) -> {});
        StringBuilder expected = new StringBuilder();
        for (int number = 0; number < 100_000; number++) {
            // Blocks that take unequal times.
            String text = number
                    + (number / 3000 % 2 == 0
                            ? "x".repeat(90)
                            : Integer.toBinaryString(number * 7919).repeat(3));
            line.write(text.getBytes(UTF_8));
            line.endLine();
            expected.append(text).append('\n');
        }
        line.finish();
        byte[] read = new GZIPInputStream(new ByteArrayInputStream(out.toByteArray())).readAllBytes();
        assertThat(Arrays.mismatch(read, expected.toString().getBytes(UTF_8))).isEqualTo(-1);
    }
}
