//! Renders routes, owners, packages and the entries of `.ctx.yaml` as Markdown.

use super::attached_knowledge::listed;
use super::document::{Document, Markdown};
use crate::api::routes::Routes;
use crate::api::{
    DeclaredRecord, OwnerRecord, PackageRecord, ReachingRoute, RouteRecord, RouteStatus, Status,
};
use crate::extract::config::CONFIG_FILE;
use crate::extract::text::one_line;
use crate::graph::UNKNOWN_PREFIX;
use crate::message::quote::{code, count, shorten};

const MAX_TEXT_BYTES: usize = 300;

impl Markdown for Routes {
    fn title(&self) -> String {
        count(self.page.total, "route")
    }

    fn write(&self, document: &mut Document) {
        document.list(self.routes.iter().map(route_line));
        if self.routes.iter().any(|route| route.path.contains(UNKNOWN_PREFIX)) {
            document.block(&format!("`{UNKNOWN_PREFIX}` stands for a part that is only known at run time."));
        }
        if self.page.total == 0 && !self.is_filtered {
            document.block("Routes defined in tests are omitted. For an unsupported framework, declare the routes under `endpoints` in `.ctx.yaml`.");
        }
    }
}

pub(super) fn reaching_line(reaching: &ReachingRoute) -> String {
    let doubt = if reaching.reach == Status::Exact { "" } else { " (inferred)" };
    match reaching.depth {
        0 => route_line(&reaching.route),
        depth => format!("{}, {} away{doubt}", route_line(&reaching.route), count(depth as usize, "call")),
    }
}

pub(super) fn owner_line(owner: &OwnerRecord) -> String {
    let section = owner.section.as_ref().map(|name| format!(", section {}", code(name))).unwrap_or_default();
    let paths = listed(" owns ", owner.paths.iter().map(|path| code(path)));
    format!("{}{paths} (`{}:{}`{section})", code(&owner.owner), owner.file, owner.line)
}

pub(super) fn package_line(package: &PackageRecord) -> String {
    let names = |lead: &str, names: &[String]| listed(lead, names.iter().map(|name| code(name)));
    let scripts =
        package.scripts.iter().map(|script| format!("{} ({})", code(&script.name), text(&script.run)));
    let (needs, users) =
        (names("; depends on ", &package.dependencies), names("; used by ", &package.dependents));
    format!(
        "package {} in {}{needs}{users}{}",
        code(&package.name),
        code(&package.manifest),
        listed("; scripts ", scripts)
    )
}

/// Without its scripts.
pub(super) fn bare_package_line(package: &PackageRecord) -> String {
    package_line(&PackageRecord { scripts: Vec::new(), ..package.clone() })
}

pub(super) fn declared_line(declared: &DeclaredRecord) -> String {
    let said = declared
        .description
        .iter()
        .chain(&declared.run)
        .map(|said| format!(": {}", text(said)))
        .collect::<String>();
    let from =
        if declared.file == CONFIG_FILE { String::new() } else { format!(" of {}", code(declared.file)) };
    format!(
        "{} {}{from}{}{said}",
        declared.kind,
        code(&declared.name),
        if declared.run.is_some() { " (not run)" } else { "" }
    )
}

pub(super) fn text(written: &str) -> String {
    code(&shorten(&one_line(written), MAX_TEXT_BYTES))
}

fn route_line(route: &RouteRecord) -> String {
    let place = code(&format!("{}:{}", route.file, route.line));
    let handler = match (route.handler.as_deref(), route.status) {
        (None, _) => format!("is declared at {place}, and no handler is known"),
        (_, RouteStatus::Inline) => format!("is served inline at {place}"),
        (Some(written), RouteStatus::Unresolved) => {
            format!("is served by {} (unresolved) at {place}", code(written))
        }
        (Some(id), _) => format!("is served by {}", code(id)),
    };
    let source =
        route.prefix_from.as_ref().map(|file| format!(" (prefix from {})", code(file))).unwrap_or_default();
    format!(
        "{} {handler}{}{source}",
        code(&route.label()),
        if route.conditional { " (conditional)" } else { "" }
    )
}
