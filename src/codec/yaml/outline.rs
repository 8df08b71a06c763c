//! Checks a YAML document's depth and size from its tokens, before parsing it.
//!
//! The parser loads a whole document before it checks the depth, and takes quadratic time over nested brackets. Only
//! its own scanner can distinguish a real bracket from one in a string, so this drives that scanner directly.

use std::mem::MaybeUninit;

/// As deep as the parser itself goes.
pub const MAX_DEPTH: usize = 128;
/// Each value takes a few hundred bytes of memory. A `structure.yaml` reaches this limit at about 80,000 anchors.
const MAX_VALUES: usize = 2_000_000;

/// The error is a line and a cause. A syntax error passes, since the parser stops there too.
pub fn check(text: &str) -> Result<(), (usize, String)> {
    let brackets = memchr::memchr2_iter(b'[', b'{', text.as_bytes()).count();
    if brackets <= MAX_DEPTH && text.len() <= MAX_VALUES {
        return Ok(());
    }
    let (mut depth, mut values, mut outcome) = (0_usize, 0, Ok(()));
    scan(text, |token, line| {
        match token {
            unsafe_libyaml::YAML_FLOW_SEQUENCE_START_TOKEN
            | unsafe_libyaml::YAML_FLOW_MAPPING_START_TOKEN => depth += 1,
            unsafe_libyaml::YAML_FLOW_SEQUENCE_END_TOKEN | unsafe_libyaml::YAML_FLOW_MAPPING_END_TOKEN => {
                depth = depth.saturating_sub(1)
            }
            unsafe_libyaml::YAML_FLOW_ENTRY_TOKEN
            | unsafe_libyaml::YAML_BLOCK_ENTRY_TOKEN
            | unsafe_libyaml::YAML_KEY_TOKEN
            | unsafe_libyaml::YAML_VALUE_TOKEN => values += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            outcome = Err((line, format!("brackets nest over {MAX_DEPTH} levels deep")));
        } else if values > MAX_VALUES {
            outcome = Err((line, format!("it has over {MAX_VALUES} values, the limit")));
        }
        outcome.is_ok()
    });
    outcome
}

/// Gives `visit` the kind and the line of each token, for as long as it asks for more.
#[allow(unsafe_code)]
fn scan(text: &str, mut visit: impl FnMut(unsafe_libyaml::yaml_token_type_t, usize) -> bool) {
    let (mut parser, mut token) = (
        MaybeUninit::<unsafe_libyaml::yaml_parser_t>::uninit(),
        MaybeUninit::<unsafe_libyaml::yaml_token_t>::uninit(),
    );
    let (parser, token) = (parser.as_mut_ptr(), token.as_mut_ptr());
    // SAFETY: the parser is initialised before any other use, never moves, and is deleted while `text` still lives. A
    // token is read only after a scan has filled it in, and is deleted once.
    unsafe {
        if unsafe_libyaml::yaml_parser_initialize(parser).fail {
            return;
        }
        unsafe_libyaml::yaml_parser_set_encoding(parser, unsafe_libyaml::YAML_UTF8_ENCODING);
        unsafe_libyaml::yaml_parser_set_input_string(parser, text.as_ptr(), text.len() as u64);
        while !unsafe_libyaml::yaml_parser_scan(parser, token).fail {
            let (kind, line) = ((*token).type_, (*token).start_mark.line as usize + 1);
            unsafe_libyaml::yaml_token_delete(token);
            if kind == unsafe_libyaml::YAML_STREAM_END_TOKEN || !visit(kind, line) {
                break;
            }
        }
        unsafe_libyaml::yaml_parser_delete(parser);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_brackets_outside_strings_and_comments_count() {
        let many = "[".repeat(200);
        assert_eq!(check(&format!("a: '{many}'\nb: |\n  {many}\nc: x{many} # {many}\n")), Ok(()));
        let hidden = format!("a: 1\nb: {}", "[']', ".repeat(200));
        assert_eq!(check(&hidden), Err((2, "brackets nest over 128 levels deep".to_owned())));
    }
}
