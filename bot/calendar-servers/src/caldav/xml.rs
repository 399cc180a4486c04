//! WebDAV's requests and multi-status replies.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use roxmltree::{Document, Node, ParsingOptions};
use url::Url;

const SPACES: &str =
    r#"xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav" xmlns:s="http://calendarserver.org/ns/""#;
const PROLOGUE: &str = r#"<?xml version="1.0" encoding="utf-8"?>"#;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'@');

pub(super) fn propfind(properties: &[&str]) -> String {
    let properties: String = properties.iter().map(|name| format!("<{name}/>")).collect();
    format!("{PROLOGUE}<d:propfind {SPACES}><d:prop>{properties}</d:prop></d:propfind>")
}

/// The hrefs come from [`href`], so they hold nothing that XML would need escaped.
pub(super) fn multiget<'a>(hrefs: impl Iterator<Item = &'a str>) -> String {
    let hrefs: String = hrefs.map(|href| format!("<d:href>{href}</d:href>")).collect();
    let wanted = "<d:prop><d:getetag/><c:calendar-data/></d:prop>";
    format!("{PROLOGUE}<c:calendar-multiget {SPACES}>{wanted}{hrefs}</c:calendar-multiget>")
}

/// The path in one spelling, since servers escape the same path differently from one reply to the next.
pub(super) fn href(url: &Url) -> String {
    let segment = |segment| percent_encode(&percent_decode_str(segment).collect::<Vec<_>>(), ESCAPED).to_string();
    url.path().split('/').map(segment).collect::<Vec<_>>().join("/")
}

/// One resource, with the properties that the server found.
pub(super) struct Resource {
    pub url: Url,
    /// Each property's name, with the text, hrefs, element names or `name` attributes inside it.
    properties: Vec<(String, Vec<String>)>,
}

impl Resource {
    pub fn values(&self, name: &str) -> &[String] {
        self.properties.iter().find(|property| property.0 == name).map_or(&[], |property| &property.1)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).first().map(String::as_str)
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.values(name).iter().any(|held| held.eq_ignore_ascii_case(value))
    }
}

fn children<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn contents(property: Node) -> Vec<String> {
    let leaves = property.descendants().filter(|node| node.is_element() && node.first_element_child().is_none());
    let content = |leaf: Node<'_, '_>| {
        let text = leaf.text().map(str::trim).filter(|text| !text.is_empty());
        text.or(leaf.attribute("name")).or((leaf != property).then(|| leaf.tag_name().name())).map(str::to_owned)
    };
    leaves.filter_map(content).collect()
}

fn document(body: &str) -> Option<Document<'_>> {
    Document::parse_with_options(
        body.trim_start(),
        ParsingOptions { nodes_limit: 2_000_000, ..ParsingOptions::default() },
    )
    .ok()
}

pub(super) fn multistatus(body: &str, base: &Url) -> Option<Vec<Resource>> {
    let document = document(body)?;
    let root = Some(document.root_element()).filter(|root| root.tag_name().name() == "multistatus")?;
    let resource = |response| {
        let found =
            |propstat: &Node| children(*propstat, "status").any(|s| s.text().is_some_and(|s| s.contains(" 200")));
        let properties = children(response, "propstat").filter(found).flat_map(|propstat| children(propstat, "prop"));
        let properties = properties.flat_map(|prop| prop.children()).filter(Node::is_element);
        Some(Resource {
            url: base.join(children(response, "href").next()?.text()?.trim()).ok()?,
            properties: properties.map(|p| (p.tag_name().name().to_owned(), contents(p))).collect(),
        })
    };
    children(root, "response").map(resource).collect()
}

/// The precondition that an error reply names, such as `no-uid-conflict`.
pub(super) fn precondition(body: &str) -> Option<String> {
    let document = document(body)?;
    let error = document.descendants().find(|node| node.tag_name().name() == "error")?;
    Some(error.first_element_child()?.tag_name().name().to_owned())
}
