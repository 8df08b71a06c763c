//! Splits SQL of any dialect into statements of tokens.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'s> {
    /// Without the quotes of a name.
    pub text: &'s str,
    pub at: usize,
    pub end: usize,
    pub is_name: bool,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word) && self.end - self.at == word.len()
    }

    /// `words` are parted by spaces.
    pub fn is_any(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.is(word))
    }
}

/// Also gives the comments. The body of a routine is read as code, whether `$$` or `BEGIN` opens it.
pub fn statements(text: &str) -> (Vec<Vec<Token<'_>>>, Vec<Range<usize>>) {
    let (mut all, mut comments, mut at) = (vec![Vec::<Token<'_>>::new()], Vec::new(), 0);
    let (mut quote, mut blocks) = (None, 0_usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |close: &str, from: usize| {
            rest[from..].find(close).map_or(rest.len(), |length| from + length + close.len())
        };
        let word = |from: usize| {
            rest[from..]
                .find(|next: char| !next.is_alphanumeric() && next != '_')
                .map_or(rest.len(), |length| from + length)
        };
        let is_comment = rest.starts_with("--") || rest.starts_with("/*");
        let length = match first {
            _ if is_comment => through(if first == '-' { "\n" } else { "*/" }, 2),
            '\\' => through("\n", 1),
            '\'' => through("'", 1),
            '"' | '`' => through(&rest[..1], 1),
            '[' if rest[word(1)..].starts_with(']') && rest[1..].starts_with(char::is_alphabetic) => {
                word(1) + 1
            }
            '$' if rest[word(1)..].starts_with('$') => word(1) + 1,
            _ if first.is_alphanumeric() || first == '_' => word(0),
            _ => first.len_utf8(),
        };
        let (written, starts_line) = (&rest[..length], at == 0 || text[..at].ends_with('\n'));
        let is_quoted = matches!(first, '"' | '`' | '[') && length > 2;
        let name = if is_quoted { written.trim_matches(['"', '`', '[', ']']) } else { written };
        let token = Token {
            text: name,
            at,
            end: at + length,
            is_name: is_quoted || first.is_alphabetic() || first == '_',
        };
        at += length;
        if is_comment {
            comments.push(token.at..token.at + written.trim_end().len());
        }
        if is_comment || first.is_whitespace() {
            continue;
        }
        // A definition at the left margin starts a statement, whatever was left open before it.
        if starts_line
            && quote.is_none()
            && (token.is_any("create go") || first == '\\')
            && (blocks == 0 || token.is("go") || is_routine_next(&text[at..]))
        {
            all.push(Vec::new());
            blocks = 0;
        }
        let Some(statement) = all.last_mut() else { break };
        let is_routine = statement.iter().take(8).any(|word| word.is_any("function procedure trigger proc"));
        match quote {
            Some(open) if open == written => quote = None,
            None if first == '$'
                && length > 1
                && !statement.last().is_some_and(|last| last.is_any("delimiter end")) =>
            {
                quote = Some(written)
            }
            None if is_routine
                && token.is_any("begin case")
                && !statement.last().is_some_and(|last| last.is("end")) =>
            {
                blocks += 1
            }
            None if token.is("end")
                && !["if", "loop", "while", "repeat"]
                    .iter()
                    .any(|word| starts_with_word(&text[at..], word)) =>
            {
                blocks = blocks.saturating_sub(1)
            }
            _ => {}
        }
        statement.push(token);
        if (first == ';' && quote.is_none() && blocks == 0) || first == '\\' {
            all.push(Vec::new());
        }
    }
    (all, comments)
}

fn is_routine_next(rest: &str) -> bool {
    ["function", "procedure", "trigger", "or"].iter().any(|word| starts_with_word(rest, word))
}

fn starts_with_word(rest: &str, word: &str) -> bool {
    rest.split_whitespace().next().is_some_and(|next| next.trim_end_matches(';').eq_ignore_ascii_case(word))
}
