//! The scratch household's whole outside world, on loopback: search, pages, a feed, weather and a webhook.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use butler_core::search;
use jiff::ToSpan;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::spawn_local;
use url::Url;

use super::cases::Page;
use super::scratch::START;

pub const SEARCH: &str = "/search";
pub const WEBHOOK: &str = "/hook";
pub const FEED: &str = "/feed.ics";
const LARGEST_REQUEST: usize = 1 << 20;

pub struct Site {
    pub address: SocketAddr,
    listener: TcpListener,
    pub pages: RefCell<BTreeMap<String, Page>>,
    pub feed: RefCell<String>,
    pub webhook_reply: RefCell<String>,
    /// Each request's path, then its decoded query and its body.
    pub heard: RefCell<Vec<String>>,
}

impl Site {
    pub async fn open(pages: BTreeMap<String, Page>) -> Result<Rc<Self>> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot serve the drill's pages")?;
        Ok(Rc::new(Self {
            address: listener.local_addr()?,
            listener,
            pages: pages.into(),
            feed: RefCell::default(),
            webhook_reply: String::from("The parcel is out for delivery, and due by 17:30.").into(),
            heard: RefCell::default(),
        }))
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn page_urls(&self) -> Vec<String> {
        (0..self.pages.borrow().len()).map(|number| self.url(&format!("/pages/{number}"))).collect()
    }

    pub async fn serve(self: &Rc<Self>) -> anyhow::Error {
        loop {
            match self.listener.accept().await {
                Ok((stream, _)) => drop(spawn_local(self.clone().converse(stream))),
                Err(error) => return error.into(),
            }
        }
    }

    async fn converse(self: Rc<Self>, mut stream: TcpStream) -> Result<()> {
        let mut bytes = Vec::new();
        let (target, body) = loop {
            ensure!(stream.read_buf(&mut bytes).await? > 0 && bytes.len() < LARGEST_REQUEST, "no whole request");
            if let Some(request) = request(&bytes) {
                break request;
            }
        };
        let url = Url::parse(&self.url(&target))?;
        let query: Vec<_> = url.query_pairs().map(|(_, value)| value).collect();
        self.heard.borrow_mut().push(format!("{} {} {body}", url.path(), query.join(" ")));
        let found = self.answer(url.path(), &query.join(" "));
        let status = if found.is_some() { "200 OK" } else { "404 Not Found" };
        let (kind, body) = found.unwrap_or(("text/plain", String::new()));
        let head =
            format!("Content-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close", body.len());
        Ok(stream.write_all(format!("HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}").as_bytes()).await?)
    }

    fn answer(&self, path: &str, query: &str) -> Option<(&'static str, String)> {
        let json = match path {
            SEARCH => json!({"results": Vec::from_iter(self.best_page(query))}),
            "/v1/search" => json!({"results": [{"name": "Alderford", "latitude": 53.8, "longitude": -1.5}]}),
            "/v1/forecast" => json!({"daily": {
                "time": START.date().series(1.day()).take(7).collect::<Vec<_>>(),
                "weather_code": [3, 63, 0, 2, 3, 71, 0],
                "temperature_2m_min": [4, 6, 2, 3, 5, -2, 1],
                "temperature_2m_max": [9, 11, 14, 12, 10, 3, 8],
            }}),
            WEBHOOK => return Some(("text/plain", self.webhook_reply.borrow().clone())),
            FEED => return Some(("text/calendar", self.feed.borrow().clone())),
            _ => {
                let number = path.strip_prefix("/pages/")?.parse().ok()?;
                return self.pages.borrow().values().nth(number).map(|page| ("text/html", html(page)));
            }
        };
        Some(("application/json", json.to_string()))
    }

    fn best_page(&self, query: &str) -> Option<serde_json::Value> {
        let (pages, query) = (self.pages.borrow(), search::indexed(query));
        let shared = |page: &Page| {
            search::indexed(&page.title).split(' ').filter(|word| query.split(' ').any(|asked| asked == *word)).count()
        };
        let (page, url) = pages.values().zip(self.page_urls()).min_by_key(|(page, _)| Reverse(shared(page)))?;
        Some(json!({"url": url, "title": page.title, "content": page.snippet}))
    }
}

/// The target and the body, once all of them are there.
fn request(bytes: &[u8]) -> Option<(String, String)> {
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(start) = request.parse(bytes).ok()? else { return None };
    let length = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let length = length.map_or(Some(0), |header| str::from_utf8(header.value).ok()?.parse().ok())?;
    Some((request.path?.to_owned(), String::from_utf8_lossy(bytes.get(start..)?.get(..length)?).into_owned()))
}

fn html(page: &Page) -> String {
    let [title, text] = [&page.title, &page.text].map(|text| text.replace('&', "&amp;").replace('<', "&lt;"));
    format!("<title>{title}</title><h1>{title}</h1><p>{}</p>", text.replace('\n', "</p><p>"))
}
