//! Decodes a file or a stream, and rejects one that is binary or over a limit.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Maximum number of lines. It rejects an unbounded stream of short lines before the byte limit.
const MAX_LINES: usize = 6_000_000;
/// Maximum line length: the largest board, with a comma and a space after each tile.
pub(super) const MAX_LINE_BYTES: usize = 36 << 20;
const CHUNK_BYTES: u64 = 1 << 16;

/// Reads UTF-8, or UTF-16 with a byte-order mark, of at most `max_bytes`.
///
/// Bytes that are invalid in that encoding become U+FFFD.
pub fn read_text(source: impl Read, max_bytes: usize) -> io::Result<String> {
    let create_error = |reason: String| Err(io::Error::new(io::ErrorKind::InvalidData, reason));
    let mut source =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let (mut bytes, mut line_count, mut line_start) = (Vec::new(), 0, 0);
    loop {
        let start = bytes.len();
        // `read_to_end` grows a full buffer infallibly, so the capacity is reserved here.
        bytes.try_reserve(2 * CHUNK_BYTES as usize)?;
        if source.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes)? == 0 {
            return Ok(String::from_utf8_lossy_owned(bytes));
        }
        line_count += bytes[start..].iter().filter(|&&byte| byte == b'\n').count();
        let last_break = bytes[start..].iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
        line_start = last_break.map_or(line_start, |index| start + index);
        if bytes[start..].contains(&0) {
            return create_error(
                "this is a binary file; save it as text or CSV, in UTF-8".to_owned(),
            );
        } else if line_count > MAX_LINES {
            return create_error(format!("the input has more than the limit of {MAX_LINES} lines"));
        } else if bytes.len() - line_start > MAX_LINE_BYTES {
            let (line, limit) = (line_count + 1, MAX_LINE_BYTES >> 20);
            return create_error(format!("line {line} is longer than the limit of {limit} MiB"));
        } else if bytes.len() > max_bytes {
            return create_error(format!(
                "the input is longer than the limit of {} MiB",
                max_bytes >> 20
            ));
        }
    }
}
