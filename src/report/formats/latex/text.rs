//! Escaping, measuring and wrapping text so that any name compiles without a package.

use unicode_normalization::UnicodeNormalization;

/// The width above which a cell wraps, in digits. A `\footnotesize` digit is 4.25 pt wide.
pub(super) const MAX_CELL_WIDTH: f64 = 24.0;
const DIGIT_POINTS: f64 = 4.25;

/// Characters that pdfLaTeX has in the T1 font encoding, but not in its default, OT1.
const T1_CHARACTERS: &str = "ĄąĘęĮįŲųǪǫÐðÞþĐđŊŋ«»‹›‚„˛";

/// The name and definition of each macro that cells use. `\Umathcode` exists only in XeTeX and LuaTeX.
///
/// `\tilestarlatin{CHARACTER}` selects T1 under pdfLaTeX. `\tilestarchar{HEX}{CHARACTER}` prints the
/// character if the document supports it, and otherwise its code point.
const MACROS: [(&str, &str); 2] = [
    (r"\tilestarlatin", r"#1{{\ifdefined\Umathcode\else\fontencoding{T1}\selectfont\fi#1}}"),
    (
        r"\tilestarchar",
        r"#1#2{\ifnum0\ifdefined\Umathcode\iffontchar\font`#2 1\fi
    \else\ifcsname u8:\detokenize{#2}\endcsname1\fi\fi>0 #2\else{[U+#1]}\fi}",
    ),
];

/// Returns the definitions of the macros that `sources` use. They go inside each float, so that a
/// table can be copied alone.
pub(super) fn list_macro_definitions(sources: &[&str]) -> String {
    let used_macros =
        MACROS.iter().filter(|(name, _)| sources.iter().any(|source| source.contains(name)));
    used_macros.map(|(name, definition)| format!("  \\def{name}{definition}\n")).collect()
}

/// Returns the LaTeX of a table cell, which wraps if it is wider than [`MAX_CELL_WIDTH`].
pub(super) fn format_cell(text: &str, is_left_aligned: bool) -> String {
    if estimate_width(text) <= MAX_CELL_WIDTH {
        return escape_text(text, "");
    }
    let alignment = if is_left_aligned { r"\raggedright" } else { r"\raggedleft" };
    // The penalty permits a break inside a word, but prefers one at a space.
    let (points, text) = (MAX_CELL_WIDTH * DIGIT_POINTS, escape_text(text, r"\penalty50{}"));
    format!(r"\parbox[t]{{{points}pt}}{{{alignment}\strut{{}}{text}\strut}}")
}

/// Estimates the width of `text` in digits, assuming the code point is printed for a non-Latin character.
pub(super) fn estimate_width(text: &str) -> f64 {
    let estimate_character_width = |character| match character {
        ' ' | ',' | '.' | ':' | '-' | 'i' | 'l' | 'j' | 'f' => 0.7,
        'r' | 's' | 't' => 0.8,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' => 1.0,
        'M' | 'W' | 'Æ' | 'Œ' | '…' => 2.4,
        'm' | 'w' | 'æ' | 'œ' => 1.7,
        'a'..='z' | 'µ' => 1.15,
        '≤' | '!'..='~' => 1.7,
        // Latin letters that pdfLaTeX does not define.
        'Ħ' | 'ħ' | 'ĸ' | 'Ŀ' | 'ŀ' | 'ŉ' | 'Ŧ' | 'ŧ' => 10.0,
        '\u{a0}'..='ž' => 1.7,
        _ => 10.0,
    };
    text.nfc().map(estimate_character_width).sum()
}

/// Estimates the number of lines of a cell, assuming that wrapped lines are 60% full.
pub(super) fn estimate_line_count(text: &str) -> usize {
    match estimate_width(text) / MAX_CELL_WIDTH {
        ..=1.0 => 1,
        ratio => (ratio / 0.6).ceil() as usize,
    }
}

/// Returns `text` as LaTeX, with `separator` between adjacent characters of a word.
pub(super) fn escape_text(text: &str, separator: &str) -> String {
    let (mut escaped, mut previous) = (String::new(), ' ');
    // pdfLaTeX has precomposed letters, but no combining accents.
    for character in text.nfc() {
        if previous != ' ' && character != ' ' {
            escaped += separator;
        }
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // At the start of a row, these would be arguments of the preceding `\\`.
            '[' | '*' => escaped.extend(['{', character, '}']),
            // A repetition would form a ligature: a dash or a quotation mark.
            '-' | '\'' | ',' if previous == character => escaped.extend(['{', '}', character]),
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '`' => escaped += r"\`{}",
            '"' => escaped += r"\texttt{\char34}",
            '≤' => escaped += r"$\le$",
            'µ' => escaped += r"$\mu$",
            '…' => escaped += r"\ldots{}",
            _ if T1_CHARACTERS.contains(character) => {
                escaped += &format!(r"\tilestarlatin{{{character}}}")
            }
            '\0'..='\x7f' | 'À'..='ÿ' => escaped.push(character),
            _ => escaped += &format!(r"\tilestarchar{{{:04X}}}{{{character}}}", character as u32),
        }
        previous = character;
    }
    escaped
}
