//! Removes the secrets from a URL, to keep them out of messages and records.

use gix::url::Scheme;

/// A URL without any user, token or query. An SSH URL keeps its user name.
pub fn without_credentials(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://").filter(|(_, rest)| rest.contains(['@', '?'])) else {
        return address.to_owned();
    };
    let Ok(mut url) = gix::url::parse(address) else {
        // A password with a slash in it makes the URL unparsable, and ends at the last `@`.
        return format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or_default());
    };
    url.password = None;
    url.user = url.user.take().filter(|_| !matches!(url.scheme, Scheme::Http | Scheme::Https));
    url.to_bstring().to_string().split('?').next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_secret_is_left_and_nothing_else_is_lost() {
        let expected = [
            ("https://token@example.com/o/r.git?key=1", "https://example.com/o/r.git"),
            ("https://me:se/cret@example.com/o/r", "https://example.com/o/r"),
            ("ssh://git:secret@example.com:2222/o/r", "ssh://git@example.com:2222/o/r"),
            ("git@example.com:o/r.git", "git@example.com:o/r.git"),
            ("file:///srv/a@b/r", "file:///srv/a@b/r"),
        ];
        assert_eq!(expected.map(|(given, _)| without_credentials(given)), expected.map(|(_, shown)| shown));
    }
}
