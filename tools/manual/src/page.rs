//! One page of the manual, from Markdown to HTML. Sources are named by their paths from `docs/`.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html::push_html};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">"#;

/// Where a source is in the manual, or `None` if it is another file of the repository.
pub fn published(source: &str) -> Option<String> {
    match source {
        "README.md" => Some("index.html".into()),
        "../CHANGELOG.md" => Some("changelog.html".into()),
        _ if source.starts_with("../") => None,
        _ => Some(source.replace(".md", ".html")),
    }
}

/// The path to which a relative link in the file `from` leads.
pub fn resolve(from: &str, link: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in link.split('/') {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/").trim_start_matches("../docs/").into()
}

/// A link's address from the top of the manual.
fn address(source: &str, link: &str) -> Option<String> {
    let (file, heading) = link.split_at(link.find('#').unwrap_or(link.len()));
    Some(published(&if file.is_empty() { source.into() } else { resolve(source, file) })? + heading)
}

pub fn render(source: &str, markdown: &str) -> String {
    let top = "../".repeat(published(source).unwrap_or_default().matches('/').count());
    let mut events: Vec<Event> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let mut title = String::new();
    for index in 0..events.len() {
        let (event, rest) = events[index..].split_first_mut().expect("it is in range");
        match event {
            Event::Start(Tag::Heading { id, .. }) => {
                *id = Some(anchor(&heading(rest)).into());
                if title.is_empty() {
                    push_html(&mut title, [Event::Text(heading(rest).into())].into_iter());
                }
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) if !dest_url.contains("://") => {
                match address(source, dest_url) {
                    Some(address) => *dest_url = format!("{top}{address}").into(),
                    None => *event = Event::InlineHtml("<a>".into()),
                }
            }
            _ => {}
        }
    }
    let mut body = String::new();
    push_html(&mut body, events.into_iter());
    format!(
        "{HEAD}\n<title>{title} · Setwise</title>\n<link rel=\"stylesheet\" href=\"{top}manual.css\">\n\
         <nav><a href=\"{top}index.html\">Setwise manual</a></nav>\n<main>\n{body}</main>\n"
    )
}

/// The text of the heading with which `events` start.
fn heading(events: &[Event]) -> String {
    let inside = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    inside
        .filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None })
        .collect()
}

/// As GitHub makes it, so that the same links work in both.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !(c.is_alphanumeric() || "-_".contains(c)), "")
}

/// For each name that is written as code inside a link, the address of the first such link.
pub fn method_links(choosing: &str) -> BTreeMap<String, String> {
    let mut links = BTreeMap::new();
    let mut open = None;
    for event in Parser::new_ext(choosing, Options::ENABLE_TABLES) {
        match (event, &open) {
            (Event::Start(Tag::Link { dest_url, .. }), _) => open = address("choosing.md", &dest_url),
            (Event::End(TagEnd::Link), _) => open = None,
            (Event::Code(name), Some(address)) => _ = links.entry(name.to_string()).or_insert(address.clone()),
            _ => {}
        }
    }
    links
}

pub fn redirect(address: &str) -> String {
    format!(
        "{HEAD}\n<meta http-equiv=\"refresh\" content=\"0; url={address}\">\n<title>Setwise</title>\n<a href=\"{address}\">Go on</a>\n"
    )
}
