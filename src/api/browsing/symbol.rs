//! A symbol for the web UI: the details from `symbols get`, plus all or only the nearest of its routes and tests.

use crate::api::symbols::{Details, Get};
use crate::api::tests::with_commands;
use crate::api::{Answer, Paging, PagingArguments, PinnedRepo};
use crate::context::ReachingRoute;
use crate::graph::{SearchLimits, TestRecord};
use crate::message::error::Result;
use crate::project::TestCommands;

/// A thorough search takes seconds for a symbol that most of a large repository depends on.
const QUICK: SearchLimits = SearchLimits { depth: 3, farthest: 4, followed: 8, files: 24, enough: 20 };
/// If a symbol has more direct uses than this, a quick search follows none of them further.
const MANY_USES: usize = 200;

pub struct Request {
    pub symbol: String,
    pub is_thorough: bool,
    /// Pages the routes and the tests. Relations are not paged.
    pub paging: Paging,
}

pub enum Outcome {
    Found(Box<Answer<(Details, Reach)>>),
    Unknown,
    /// The name matches this many symbols.
    Ambiguous(usize),
}

pub struct Reach {
    pub routes: Vec<ReachingRoute>,
    pub routes_total: usize,
    pub tests: Vec<TestRecord>,
    pub tests_total: usize,
    /// The commands that run the listed tests.
    pub commands: TestCommands,
}

impl Request {
    pub fn run(&self, repo: &PinnedRepo<'_>) -> Result<Outcome> {
        let all = PagingArguments { limit: Some(usize::MAX), offset: 0 };
        let get = Get { symbol: self.symbol.clone(), paging: all, max_code_bytes: None };
        repo.config()?;
        repo.with_code_and_knowledge(|opened| {
            let (code, graph) = (opened.code, opened.code.graph()?);
            let node = match graph.meanings(&self.symbol)[..] {
                [] => return Ok(Outcome::Unknown),
                [only] => only,
                ref several => return Ok(Outcome::Ambiguous(several.len())),
            };
            let incoming = graph.relations.incoming(node);
            let limits = match self.is_thorough {
                true => SearchLimits::THOROUGH,
                false if incoming.edges.len() > MANY_USES => SearchLimits { followed: 0, ..QUICK },
                false => QUICK,
            };
            let (routes, tests) = graph.tests.with_routes(&code.reader, node, &incoming, &limits)?;
            let ((routes, of_routes), (tests, of_tests)) =
                (self.paging.apply(routes), self.paging.apply(tests));
            let (tests, commands) = with_commands(graph, &code.reader, &tests);
            let reach = Reach {
                routes: routes.iter().map(|reach| ReachingRoute::new(graph, reach)).collect(),
                routes_total: of_routes.total,
                tests,
                tests_total: of_tests.total,
                commands,
            };
            let details = get.details(repo, opened, node, &incoming)?;
            Ok(Outcome::Found(Box::new(details.map(|details| (details, reach)))))
        })
    }
}
