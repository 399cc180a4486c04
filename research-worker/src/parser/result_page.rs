//! Takes the hits from DuckDuckGo's HTML result page.

use research_protocol::pipe::Hit;
use scraper::{ElementRef, Html, Selector};
use url::Url;

pub fn hits(page: &str) -> Result<Vec<Hit>, String> {
    let page = Html::parse_document(page);
    if select(page.root_element(), "#challenge-form, .anomaly-modal__modal").is_some() {
        return Err("DuckDuckGo blocked the search".into());
    }
    let results = Selector::parse(".web-result:not(.result--ad)").map_err(|error| error.to_string())?;
    Ok(page.select(&results).filter_map(hit).collect())
}

fn hit(result: ElementRef) -> Option<Hit> {
    let text = |element: ElementRef| element.text().collect();
    let link = select(result, "a.result__a, h2 a")?;
    let snippet = select(result, ".result__snippet").map(text).unwrap_or_default();
    Some(Hit { url: destination(link.attr("href")?)?, title: text(link), snippet })
}

/// Unwraps DuckDuckGo's redirect. Its other links to itself are advertisements.
fn destination(href: &str) -> Option<String> {
    let own = |url: &Url| url.domain().is_some_and(|host| format!(".{host}").ends_with(".duckduckgo.com"));
    let mut url = Url::parse("https://duckduckgo.com/").and_then(|base| base.join(href)).ok()?;
    if own(&url) {
        url = Url::parse(&url.query_pairs().find(|(name, _)| name == "uddg")?.1).ok()?;
    }
    (!own(&url)).then(|| url.into())
}

fn select<'a>(within: ElementRef<'a>, selector: &str) -> Option<ElementRef<'a>> {
    within.select(&Selector::parse(selector).ok()?).next()
}
