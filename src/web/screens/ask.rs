//! The Ask screen: the packet that an agent would get for a task, and why each match is in it.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::{Content, ScreenContext, diagram, features};
use crate::api::context::{self, BYTES_PER_TOKEN, DEFAULT_BUDGET, DEFAULT_MAX_NODES, MIN_BUDGET};
use crate::api::{Explanation, Level, Packet};
use crate::message::error::Result;
use crate::message::quote::shorten;
use crate::render;
use crate::web::html::claims::statement;
use crate::web::html::markdown::Renderer;
use crate::web::html::widgets::{self, Tone, badge, name, number, phrase, verdict_badge};
use crate::web::url::{Screen, ScreenUrl, given};

const MAX_TEXT_BYTES: usize = 200;

pub fn show(visit: &ScreenContext<'_>) -> Result<Content> {
    let query = &visit.address.query;
    let (task, budget) = (query.q.replace("\r\n", "\n"), query.budget.unwrap_or(DEFAULT_BUDGET));
    let body = html! {
        div.wide {
            h1 { "Ask" }
            form.filters action=(Screen::Ask.path()) {
                (visit.commit_fields())
                label.wide {
                    "Task"
                    textarea
                        #task
                        name="q"
                        rows="2"
                        required
                        placeholder="A sentence, or a whole bug report"
                        data-key="/"
                    { (task) }
                }
                label {
                    "Budget in tokens"
                    input type="number" name="budget" min=(MIN_BUDGET) value=(budget);
                }
                button.primary { "Ask" }
            }
            @match given(&task).map(|_| answer(visit, &task, budget)) {
                Some(Ok(answer)) => (answer),
                Some(Err(error)) => (widgets::alert(&error)),
                None => ({
                    widgets::empty(
                        "See what an agent gets",
                        html! {
                            p {
                            "Type a task as you would give it to an agent. The result is the context packet from "
                            code { "git ctx context" }
                            ": the code, callers, tests and knowledge that it would get."
                            }
                        },
                    )
                }),
            }
        }
    };
    Ok(Content { title: given(&task).map_or("Ask".into(), |task| shorten(task, 60)).into_owned(), body })
}

fn answer(visit: &ScreenContext<'_>, task: &str, budget: usize) -> Result<Markup> {
    let request = context::Request {
        task: Some(task.to_owned()),
        budget,
        max_nodes: DEFAULT_MAX_NODES,
        explain: true,
        ..Default::default()
    };
    let repo = visit.with_code()?;
    let mut answer = request.run(&repo, &render::InMarkdown(&repo.pins))?;
    let explanations = answer.body.packet.explanation.take().unwrap_or_default();
    let (text, packet) = (render::markdown(&answer), &answer.body.packet);
    let links = links_of(visit, packet);
    let rendered = Renderer {
        relative_link: &|_| None,
        code_link: &|code| links.get(code).cloned(),
        inserts: Vec::new(),
    };
    let (tone, meaning) = match packet.confidence.level {
        Level::High => (Tone::Good, "The excerpts are likely to be the right code."),
        Level::Medium => (Tone::Notable, "The excerpts may well be the right code."),
        Level::Low => {
            (Tone::Doubtful, "This is a guess. A name from the code, a path or the text of a message helps.")
        }
    };
    Ok(html! {
        div.answer {
            section.card.packet aria-label="The packet" {
                (rendered.render(&text))
                details {
                    summary { "The exact text" }
                    pre #packet.raw { (text) }
                }
            }
            aside aria-label="About the packet" {
                p {
                    ({
                        badge(
                            tone,
                            &format!("{} confidence", packet.confidence.level.name()),
                        )
                    })
                    span.note { "about " (number(text.len().div_ceil(BYTES_PER_TOKEN))) " tokens" }
                }
                p { (meaning) }
                (knowledge(visit, packet))
                @if !explanations.is_empty() {
                    h2 { "Why each match was selected" }
                    p.note {
                        "How likely each match is to be the code that the task is about, and what counts for and against it."
                    }
                }
                @for (position, explanation) in explanations.iter().enumerate() {
                    (why(visit, explanation, position == 0))
                }
            }
        }
    })
}

/// By the text of the code spans that name them.
fn links_of(visit: &ScreenContext<'_>, packet: &Packet) -> BTreeMap<String, String> {
    let (address, mut links) = (&visit.address, BTreeMap::new());
    let mut add = |text: &str, address: ScreenUrl| drop(links.insert(text.to_owned(), address.to_string()));
    for id in
        packet.symbols.iter().map(|listed| &listed.symbol.id).chain(packet.tests.iter().map(|test| &test.id))
    {
        add(id.as_str(), address.of_id(Screen::Symbol, id.as_str()));
    }
    for evidence in &packet.evidence {
        let (path, first, last) = (&evidence.path, evidence.start_line, evidence.end_line);
        add(path, address.of_code(path, None));
        add(&format!("{path}:{first}-{last}"), address.of_code(path, Some(first..=last)));
    }
    links
}

fn knowledge(visit: &ScreenContext<'_>, packet: &Packet) -> Markup {
    let notes = &packet.notes;
    let claims =
        notes.written_claims().map(|claim| (Screen::Claim, claim.id.as_str(), &claim.text, claim.verdict));
    let sections =
        notes.sections.iter().map(|section| (Screen::Page, &*section.path, &section.title, section.verdict));
    let all = Vec::from_iter(claims.chain(sections));
    html! {
        @if !all.is_empty() {
            h2 { "Knowledge in this packet" }
            ul.entries.compact {
                @for (screen, id, text, verdict) in all {
                    li {
                        (verdict_badge(verdict))
                        a href=(visit.address.of_id(screen, id)) {
                            ({
                                statement(
                                    &shorten(
                                        if text.is_empty() { id } else { text },
                                        MAX_TEXT_BYTES,
                                    ),
                                )
                            })
                        }
                    }
                }
            }
        }
    }
}

fn why(visit: &ScreenContext<'_>, explanation: &Explanation, is_open: bool) -> Markup {
    let id = explanation.id.as_str();
    let percent = (explanation.probability * 100.0).round();
    let of_file = explanation.file_features.iter();
    let of_file = of_file.filter(|effect| explanation.features.iter().all(|own| own.name != effect.name));
    // Several features may mean the same to a reader.
    let mut effects: Vec<(String, f64)> = Vec::new();
    for effect in explanation.features.iter().chain(of_file) {
        let meaning = features::meaning(&effect.name);
        match effects.iter_mut().find(|(known, _)| *known == meaning) {
            Some((_, sum)) => *sum += effect.effect,
            None => effects.push((meaning, effect.effect)),
        }
    }
    html! {
        details.why open[is_open] {
            summary {
                (name(diagram::parts(id).0))
                span.note {
                    @if percent < 1.0 { "<1" } @else { (percent) }
                    "%"
                }
            }
            p.note {
                a href=(visit.address.of_id(Screen::Symbol, id)) { (name(id)) }
                ", best at lines "
                (explanation.start_line)
                "–"
                (explanation.end_line)
            }
            ul {
                @for pointer in &explanation.pointers {
                    li {
                        span { (phrase(pointer)) }
                    }
                }
                @for (meaning, effect) in effects {
                    li {
                        span { (meaning) }
                        span.effect.against[effect < 0.0] { (format!("{effect:+.1}")) }
                    }
                }
            }
        }
    }
}
