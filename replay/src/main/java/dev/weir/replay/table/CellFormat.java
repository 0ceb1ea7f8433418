package dev.weir.replay.table;

import dev.weir.spi.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats CSV cells that may be opened or saved by a spreadsheet. */
public final class CellFormat {
    public static final int MAX_NANOSECONDS_CHARS = 21;
    private static final String FORMULA_PREFIXES = "=+-@\t\r'";
    private static final Pattern GROUPED =
            Pattern.compile("(?<whole>[1-9]\\d{0,2}(?<separator>[,.'’_ \u00a0\u202f])\\d{3}(?:\\k<separator>\\d{3})*)"
                    + "(?:(?!\\k<separator>)[.,](?<decimals>\\d+))?(?<unit>\\s*\\p{L}+|)");

    private CellFormat() {}

    /** Prefixes {@code text} with an apostrophe if a spreadsheet would evaluate it as a formula. */
    public static String escapeFormula(String text) {
        return !text.isEmpty() && FORMULA_PREFIXES.indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
    }

    /** Reverses {@link #escapeFormula}. */
    public static String unescapeFormula(String cell) {
        return cell.length() > 1 && cell.charAt(0) == '\'' && FORMULA_PREFIXES.indexOf(cell.charAt(1)) >= 0
                ? cell.substring(1)
                : cell;
    }

    /** Formats {@code timePs} as nanoseconds, without trailing zeros in the fraction. */
    public static String formatNanoseconds(long timePs) {
        if (timePs == 0) return "0"; // Most cells of flows.csv.

        char[] text = new char[MAX_NANOSECONDS_CHARS];
        int start = formatNanoseconds(timePs, text);
        return new String(text, start, text.length - start);
    }

    /**
     * Formats {@code timePs} as nanoseconds at the end of {@code text}, and returns the start index. Allocation-free,
     * because a large run formats tens of millions of times.
     */
    public static int formatNanoseconds(long timePs, char[] text) {
        int index = text.length;
        long remaining = Math.abs(timePs);
        for (int decimal = 0; decimal < 3; decimal++, remaining /= 10) {
            if (index < text.length || remaining % 10 != 0) text[--index] = (char) ('0' + remaining % 10);
        }
        if (index < text.length) text[--index] = '.';
        do {
            text[--index] = (char) ('0' + remaining % 10);
            remaining /= 10;
        } while (remaining > 0);
        if (timePs < 0) text[--index] = '-';
        return index;
    }

    /**
     * Removes thousands separators from {@code cell} and replaces a decimal comma with a point. A unit suffix is kept.
     *
     * @param pointIsDecimal whether the file's decimal mark is known to be a point
     * @throws BadInputException if a single separator before three digits is ambiguous
     */
    public static String normalizeNumber(String cell, boolean pointIsDecimal) {
        Matcher grouped = GROUPED.matcher(cell);
        if (!grouped.matches()) return cell.indexOf('.') < 0 ? cell.replace(',', '.') : cell;
        String separator = grouped.group("separator");
        String digits = grouped.group("whole").replace(separator, "");
        if (grouped.group("decimals") != null) return digits + "." + grouped.group("decimals") + grouped.group("unit");
        boolean isSingleSeparator = cell.indexOf(separator) == cell.lastIndexOf(separator) && ",.".contains(separator);
        if (isSingleSeparator && !pointIsDecimal) {
            throw new BadInputException(
                    BadInputException.quote(cell) + " could have a decimal mark or a thousands separator. Write it"
                            + " without the separator, or with another number of decimals.");
        }
        return isSingleSeparator && separator.equals(".") ? cell : digits + grouped.group("unit");
    }

    /**
     * Like {@link #normalizeNumber}, for a size. A byte count without a unit has no decimals, so "1.000" is ambiguous
     * in any file.
     */
    public static String normalizeSize(String cell, boolean pointIsDecimal) {
        boolean hasUnit = !cell.isEmpty() && Character.isLetter(cell.charAt(cell.length() - 1));
        return normalizeNumber(cell, pointIsDecimal && (hasUnit || cell.indexOf('.') < 0));
    }

    /**
     * Returns whether {@code cell} has 1 to 15 digits and nothing else, so that it fits a long when multiplied by
     * 1,000.
     */
    public static boolean isPlainInteger(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            if (cell.charAt(i) < '0' || cell.charAt(i) > '9') return false;
        }
        return !cell.isEmpty() && cell.length() <= 15;
    }
}
