package dev.weir.spi.param;

import dev.weir.spi.BadInputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Parses and formats scalar values, with one syntax for all user input. */
public final class Values {
    /** By constant name. Every row and event of a run has a label. */
    private static final Map<String, String> LABELS = new ConcurrentHashMap<>();

    private Values() {}

    /** Parses an integer, in decimal or in hexadecimal with the prefix {@code 0x}. */
    public static long integer(String text) {
        try {
            return text.regionMatches(true, 0, "0x", 0, 2)
                    ? Long.parseLong(text.substring(2), 16)
                    : Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new BadInputException(BadInputException.quote(text) + " is not a whole number.", e);
        }
    }

    /** Parses a finite number, a fraction such as {@code 1/16}, or a percentage. */
    public static double number(String text) {
        int slashIndex = text.indexOf('/');
        double value;
        try {
            if (slashIndex >= 0)
                value = parseDecimal(text.substring(0, slashIndex)) / parseDecimal(text.substring(slashIndex + 1));
            else if (text.endsWith("%")) value = parseDecimal(text.substring(0, text.length() - 1)) / 100;
            else value = parseDecimal(text);
        } catch (NumberFormatException e) {
            value = Double.NaN;
        }
        if (!Double.isFinite(value)) {
            throw new BadInputException(BadInputException.quote(text) + " is not a number such as 0.25, 1/4 or 25%.");
        }
        return value;
    }

    private static double parseDecimal(String text) {
        return new BigDecimal(text.strip()).doubleValue();
    }

    /** Returns a number without exponent or trailing zeros. */
    public static String format(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    /** Parses a boolean: true, yes, on or 1; false, no, off or 0. */
    public static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw BadInputException.unknown("value", text, List.of("true", "false"));
        };
    }

    /** Returns the constant whose {@link #label} is {@code text}, or throws an error that names {@code category}. */
    public static <E extends Enum<E>> E choice(String category, Class<E> type, String text) {
        String name = text.replace('-', '_');
        for (E constant : type.getEnumConstants()) {
            if (constant.name().equalsIgnoreCase(name)) return constant;
        }
        throw BadInputException.unknown(category, text, getLabels(type));
    }

    /** Returns a constant's name in user syntax: lower case, with hyphens. */
    public static String label(Enum<?> constant) {
        return LABELS.computeIfAbsent(constant.name(), Values::key);
    }

    /** Returns the canonical form of {@code name}: stripped, in lower case, and with hyphens for underscores. */
    public static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static List<String> getLabels(Class<? extends Enum<?>> type) {
        List<String> labels = new ArrayList<>();
        for (Enum<?> constant : type.getEnumConstants()) labels.add(label(constant));
        return labels;
    }
}
