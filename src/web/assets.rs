//! The static assets of the web UI, and the content security policy that forbids loading anything else.

pub struct Asset {
    pub name: &'static str,
    pub media_type: &'static str,
    pub text: &'static str,
}

pub const STYLE: Asset = Asset {
    name: "style.css",
    media_type: "text/css; charset=utf-8",
    text: concat!(include_str!("assets/base.css"), include_str!("assets/screens.css")),
};
pub const ICON: Asset =
    Asset { name: "icon.svg", media_type: "image/svg+xml", text: include_str!("assets/icon.svg") };
/// Keyboard shortcuts, and the selection of lines and of claims. Every screen works without it.
pub const SCRIPT: Asset =
    Asset { name: "page.js", media_type: JAVASCRIPT, text: include_str!("assets/page.js") };
/// The search of an exported site.
pub const SEARCH: Asset =
    Asset { name: "search.js", media_type: JAVASCRIPT, text: include_str!("assets/search.js") };

/// No inline script or style, and nothing from another host.
pub const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'";

const JAVASCRIPT: &str = "text/javascript; charset=utf-8";

impl Asset {
    /// The URL changes with the program, so a browser may cache the file forever.
    pub fn served_at(&self) -> String {
        format!("/assets/{}/{}", env!("PROGRAM_FINGERPRINT"), self.name)
    }
}
