//! Renders a problem statement, which is written in Markdown, as TeX and as HTML.
//!
//! The Markdown has three conventions. Formulas are plain Unicode between dollar signs. An image
//! with a title becomes a figure with that caption. A horizontal rule, `---`, marks where the HTML
//! page shows the sample.

use crate::export::edit::edit;
use anyhow::{bail, ensure, Context, Result};
use base64::prelude::{Engine, BASE64_STANDARD};
use pulldown_cmark::{html, Event, Options, Parser, Tag, TagEnd};

/// A picture this many pixels wide on screen fills the width of the text on a printed page.
const TEXT_WIDTH: f64 = 880.0;

/// Lists the name and the bytes of each PNG file. The files have twice the resolution at which they
/// are shown, so that they print well.
pub type Pictures = &'static [(&'static str, &'static [u8])];

/// Embeds the named files of `assets/statements` as [`Pictures`].
macro_rules! pictures {
    ($($name:literal)*) => {
        &[$(($name, include_bytes!(concat!("../../../assets/statements/", $name)) as &[u8])),*]
    };
}
pub(super) use pictures;

pub struct Statement {
    pub title: &'static str,
    markdown: String,
    pub pictures: Pictures,
}

/// Holds the sample for the HTML page, as a table of two columns.
pub struct SampleTable<'a> {
    pub headings: [&'a str; 2],
    pub rows: Vec<[&'a str; 2]>,
}

impl SampleTable<'_> {
    fn html(&self) -> String {
        let [left, right] = self.headings;
        let mut html = format!("<h2>Sample</h2>\n<table class=\"sample\">\n<tr><th>{left}</th><th>{right}</th></tr>\n");
        for [left, right] in &self.rows {
            html += &format!("<tr><td><pre>{left}</pre></td><td><pre>{right}</pre></td></tr>\n");
        }
        html + "</table>\n"
    }
}

/// Represents one step through the parsed statement: a Markdown event, or a whole picture, which
/// the parser reports as three events.
enum Part<'a> {
    Text(Event<'a>),
    Picture { name: String, png: &'a [u8], width: u32, description: String, caption: String },
}

impl Statement {
    pub fn new(title: &'static str, markdown: &str, pictures: Pictures) -> Statement {
        Statement { title, markdown: markdown.to_string(), pictures }
    }

    /// Renders the statement as the body of a LaTeX document. The sample is left out, because the
    /// contest system adds it.
    pub fn tex(&self) -> Result<String> {
        let mut tex = format!("\\problemname{{{}}}\n\n", self.title);
        for part in self.parts()? {
            match part {
                Part::Text(Event::End(TagEnd::TableHead | TagEnd::TableRow)) => {
                    tex.truncate(tex.trim_end_matches(" & ").len());
                    tex += " \\\\\n";
                }
                Part::Text(event) => tex += &event_tex(event)?,
                Part::Picture { name, width, caption, .. } => {
                    let share = f64::from(width) / TEXT_WIDTH;
                    let picture = format!("\\includegraphics[width={share:.3}\\textwidth]{{{name}}}");
                    if caption.is_empty() {
                        tex += &picture;
                    } else {
                        tex += &format!("\\begin{{center}}\n{picture}\n\n{{\\small {caption}}}\n\\end{{center}}");
                    }
                }
            }
        }
        Ok(tex.trim_end().to_string() + "\n")
    }

    /// Renders the statement as one self-contained HTML page without scripts. The text `limits`
    /// goes under the title.
    pub fn html(&self, limits: &str, sample: &SampleTable) -> Result<String> {
        let events = self.parts()?.into_iter().map(|part| match part {
            Part::Text(Event::InlineMath(formula)) => Event::InlineHtml(formula_html(&formula).into()),
            Part::Text(Event::Rule) => Event::Html(sample.html().into()),
            Part::Text(event) => event,
            Part::Picture { png, width, description, caption, .. } => {
                let data = BASE64_STANDARD.encode(png);
                let picture =
                    format!(r#"<img alt="{description}" width="{width}" src="data:image/png;base64,{data}">"#);
                if caption.is_empty() {
                    Event::InlineHtml(picture.into())
                } else {
                    Event::InlineHtml(format!(r#"<span class="figure">{picture}{caption}</span>"#).into())
                }
            }
        });
        let mut body = format!("<h1>{}</h1>\n<p class=\"limits\">{limits}</p>\n", self.title);
        html::push_html(&mut body, events);
        let page = edit(include_str!("../../../assets/statements/page.html"), "TITLE", self.title)?;
        edit(&page, "BODY", &body)
    }

    fn parts(&self) -> Result<Vec<Part<'_>>> {
        let mut events = Parser::new_ext(&self.markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES);
        let mut parts = Vec::new();
        while let Some(event) = events.next() {
            let Event::Start(Tag::Image { dest_url: name, title, .. }) = event else {
                parts.push(Part::Text(event));
                continue;
            };
            let (Some(Event::Text(description)), Some(Event::End(_))) = (events.next(), events.next()) else {
                bail!("the picture {name} needs a plain description");
            };
            let picture = self.pictures.iter().find(|(known, _)| **known == *name);
            let (_, png) = picture.with_context(|| format!("the statement has no picture {name}"))?;
            // The width is the first field of a PNG's header. It is halved because pictures are
            // shown at half size.
            let width = u32::from_be_bytes(png[16..20].try_into()?) / 2;
            let description = plain(&description)?;
            let caption = plain(&title)?;
            parts.push(Part::Picture { name: name.to_string(), png, width, description, caption });
        }
        Ok(parts)
    }
}

/// Returns `text` unchanged, or an error if it has a character that TeX or HTML would need escaped.
fn plain(text: &str) -> Result<String> {
    ensure!(text.is_ascii() && !text.contains(|c| "\\{}$&#%_^~<>\"".contains(c)), "{text:?} would need escaping");
    Ok(text.to_string())
}

fn event_tex(event: Event) -> Result<String> {
    let markup = match event {
        Event::Text(text) => return plain(&text),
        Event::Code(code) => return Ok(format!("\\texttt{{{}}}", plain(&code)?)),
        Event::InlineMath(formula) => {
            return Ok(format!("${}$", formula_tex(&formula)?));
        }
        Event::Start(Tag::Table(columns)) => {
            return Ok(format!("\\begin{{center}}\n\\begin{{tabular}}{{{}}}\n", "c".repeat(columns.len())));
        }
        Event::End(TagEnd::Table) => "\\end{tabular}\n\\end{center}\n\n",
        Event::End(TagEnd::TableCell) => " & ",
        Event::Rule | Event::Start(Tag::Paragraph | Tag::TableHead | Tag::TableRow | Tag::TableCell) => "",
        Event::End(TagEnd::Paragraph) => "\n\n",
        Event::SoftBreak | Event::End(TagEnd::Item) => "\n",
        Event::Start(Tag::Heading { .. }) => "\\section*{",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::Start(Tag::Emphasis) => "\\emph{",
        Event::Start(Tag::Strong) => "\\textbf{",
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
        Event::Start(Tag::List(Some(1))) => "\\begin{enumerate}\n",
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        Event::Start(Tag::Item) => "\\item ",
        other => bail!("a statement cannot hold {other:?}"),
    };
    Ok(markup.to_string())
}

fn formula_tex(formula: &str) -> Result<String> {
    let tex = formula.replace('≤', "\\le").replace('≠', "\\ne").replace("max", "\\max");
    ensure!(tex.is_ascii(), "the formula {formula:?} has a sign that TeX was not told of");
    Ok(tex)
}

/// Renders a formula as HTML. A single letter is set as a variable, and a longer word such as `max`
/// is not.
fn formula_html(formula: &str) -> String {
    let chars: Vec<_> = formula.chars().collect();
    let runs = chars.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(|run| match run {
        [letter] if letter.is_alphabetic() => format!("<var>{letter}</var>"),
        _ => String::from_iter(run).replace('<', "&lt;").replace(" - ", " − "),
    });
    format!(r#"<span class="math">{}</span>"#, String::from_iter(runs))
}
