//! The address guard, hostile responses and file downloads, against loopback servers.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use flate2::{Compression, write::GzEncoder};
use research_protocol::pipe::*;

use crate::bot::*;
use crate::site::{Site, html, redirect, respond};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn forever(stream: &mut TcpStream, piece: &[u8], pause: Duration) {
    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n").unwrap();
    while stream.write_all(piece).is_ok() {
        std::thread::sleep(pause);
    }
}

fn hostile_site() -> Site {
    Site::start(|path, stream| match path {
        // A gigabyte, as one member repeated.
        "/bomb" => respond(stream, "200 OK\r\nContent-Encoding: gzip", &gzip(&[b' '; 1 << 20]).repeat(1024)),
        "/small-bomb" => respond(stream, "200 OK\r\nContent-Encoding: gzip", &gzip(&[b' '; 1 << 20]).repeat(8)),
        "/film" => {
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 900000000\r\n\r\n").unwrap();
            while stream.write_all(&[0; 1 << 16]).is_ok() {}
        }
        "/large" => html(stream, &format!("{HOURS}{}", " ".repeat(600_000))),
        "/window" => respond(stream, "200 OK\r\nContent-Encoding: br", b"\x11\x1e\x00\x00"),
        "/damaged" => respond(stream, "200 OK\r\nContent-Encoding: gzip", b"this is not gzip at all"),
        "/endless" => forever(stream, &[b'a'; 1 << 16], Duration::ZERO),
        "/trickle" => forever(stream, b"a", Duration::from_millis(100)),
        "/silent" => drop(stream.read(&mut [0])),
        "/cut" => drop(stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort")),
        "/babble" => drop(stream.write_all(b"220 mail ready\r\n\r\n")),
        "/loop" => redirect(stream, "/loop"),
        "/to-file" => redirect(stream, "file:///notes.txt"),
        "/nested" => html(stream, &"<div>".repeat(100_000)),
        "/pdf" => respond(stream, "200 OK\r\nContent-Type: application/pdf", b"%PDF-1.7\n1 0 obj <<"),
        _ => html(stream, HOURS),
    })
}

#[test]
fn each_hostile_response_costs_only_its_own_page() {
    let site = hostile_site();
    let hostile = [
        ("/bomb", "too large"),
        ("/window", "damaged"),
        ("/damaged", "damaged"),
        ("/endless", "too large"),
        ("/trickle", "too slow"),
        ("/silent", "too slow"),
        ("/cut", "broke off"),
        ("/babble", "no sense"),
        ("/loop", "too many times"),
        ("/to-file", "only http"),
        ("/nested", ""),
        ("/pdf", ""),
    ];
    let mut job = reading(&site, &[&hostile.map(|(path, _)| path)[..], &["/good"]].concat());
    job.limits = Limits { pages: 20, bytes: 24 << 20, ..job.limits };
    let (report, _) = report(&job, &[says("09:30 [1]")], &[]);
    assert_eq!((sources(&report), report.unread.len()), (vec![&*site.url("/good")], hostile.len()));
    for (unread, (path, why)) in report.unread.iter().zip(hostile) {
        assert!(unread.url == site.url(path) && unread.why.contains(why), "{unread:?}");
    }
}

#[test]
fn a_bomb_or_a_film_leaves_the_jobs_bytes_to_a_large_page() {
    let site = hostile_site();
    let mut job = research(&site);
    job.limits.bytes = 2 << 20;
    for hostile in ["/small-bomb", "/film"] {
        let found = hits(&site, &[hostile, "/loop", "/cut", "/babble", "/damaged", "/large"]);
        let (report, _) = report(&job, &[says(""), says("09:30")], &[found]);
        assert_eq!(sources(&report), [site.url("/large")], "{report:?}");
    }
}

#[test]
fn later_hits_are_read_while_a_silent_site_is_still_awaited() {
    let site = hostile_site();
    let mut job = research(&site);
    // Less than one download may take, so waiting that out leaves no time for the sixth hit.
    job.limits.seconds = 14;
    let found = hits(&site, &["/silent", "/loop", "/cut", "/babble", "/damaged", "/good"]);
    let (report, _) = report(&job, &[says(""), says("09:30")], &[found]);
    assert_eq!((sources(&report), report.unread.len()), (vec![&*site.url("/good")], 5));
}

#[test]
fn a_private_address_is_never_dialled_however_it_is_reached() {
    let forbidden = Site::of(&[("/", HOURS)]);
    let hosts = ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "innocent.example"];
    let targets = hosts.map(|host| format!("http://{host}:{}/?{host}", forbidden.port));
    let site = Site::start(|path, stream| redirect(stream, path.split_once("?to=").unwrap().1));
    let hops = targets.iter().map(|target| site.url(&format!("/?to={target}")));
    let (report, _) = report(&Research { links: hops.chain(targets.clone()).collect(), ..research(&site) }, &[], &[]);
    assert_eq!((site.visits().len(), forbidden.visits().len()), (5, 0));
    assert_eq!(report.unread.iter().filter(|unread| unread.why.contains("not public")).count(), 10, "{report:?}");
    assert_eq!(report.text, "No link could be read, so there is no answer.");
}

#[test]
fn a_blocked_site_is_not_reached_by_search_or_redirect() {
    let blocked = Site::of(&[("/", HOURS)]);
    let target = format!("http://www.blocked.example:{}/", blocked.port);
    let hit = |url: &str| Hit { url: url.into(), title: "Pool".into(), snippet: "".into() };
    let direct = hit(&target);
    let site = Site::start(move |_, stream| redirect(stream, &target));
    let (allow, hosts) = (vec![site.place(), blocked.place()], vec!["blocked.example".into()]);
    let job = Research { allow, blocked: hosts, ..research(&site) };
    let (report, heard) = report(&job, &[says("")], &[Reply::Hits(vec![direct, hit(&site.url("/"))])]);
    assert_eq!(report.unread, [Unread { url: site.url("/"), why: "the site is blocked".into() }]);
    assert_eq!((blocked.visits().len(), heard.resolved.len()), (0, 0));
}

#[test]
fn a_redirect_is_followed_without_cookies_and_the_source_is_where_it_ended() {
    let site = Site::start(|path, stream| if path == "/old" { redirect(stream, "new") } else { html(stream, HOURS) });
    let place = format!("pool.example:{}", site.port);
    let job = Research { links: vec![format!("http://{place}/old")], allow: vec![place.clone()], ..research(&site) };
    let (report, heard) = report(&job, &[says("09:30")], &[]);
    assert_eq!(sources(&report), [format!("http://{place}/new")]);
    assert_eq!(heard.resolved, ["pool.example"; 2]);
    assert!(site.heads().iter().all(|head| head.contains(&format!("host: {place}")) && !head.contains("cookie")));
}

fn download(head: &'static str, body: Vec<u8>, max_bytes: usize) -> Heard {
    let site = Site::start(move |_, stream| respond(stream, head, &body));
    run(&Job::Fetch { url: site.url("/feed.ics"), max_bytes, allow: vec![site.place()] }, &[], &[])
}

#[test]
fn a_file_arrives_whole_as_utf8() {
    let long = "SUMMARY:Café \u{1}\"日本\"\r\n".repeat(30_000);
    for (head, body, expected) in [
        ("200 OK", long.clone().into_bytes(), long.as_str()),
        ("200 OK", b"\xEF\xBB\xBFBEGIN".into(), "BEGIN"),
        ("200 OK", b"\xFF\xFEh\0i\0".into(), "hi"),
        ("200 OK", b"SUMMARY:R\xE9union \xE0 l'\xE9cole".into(), "SUMMARY:Réunion à l'école"),
        ("200 OK\r\nContent-Type: text/calendar; Charset=\"ISO-8859-15\"", b"5 \xA4".into(), "5 €"),
        ("200 OK\r\nContent-Encoding: gzip", gzip(b"packed"), "packed"),
        // One stored block, then an empty last one.
        ("200 OK\r\nContent-Encoding: br", b"\x50\x00\x10packed\x03".into(), "packed"),
    ] {
        let heard = download(head, body, 1 << 20);
        assert_eq!((heard.last, heard.file.as_str()), (Some(FromWorker::Fetched), expected));
    }
}

#[test]
fn a_file_over_its_limit_or_missing_fails_with_no_part_sent() {
    assert_eq!(download("200 OK", vec![b'a'; 100], 100).last, Some(FromWorker::Fetched));
    for (head, body, why) in [
        ("200 OK", vec![b'a'; 101], "it is too large"),
        ("200 OK\r\nContent-Encoding: gzip", gzip(&[b'a'; 101]), "it is too large"),
        ("403 Forbidden", vec![], "the site answered 403 Forbidden"),
    ] {
        let heard = download(head, body, 100);
        assert_eq!((heard.last, heard.file.as_str()), (Some(FromWorker::Failed(why.into())), ""));
    }
}

#[test]
fn a_webcal_address_is_fetched_over_tls() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let place = listener.local_addr().unwrap().to_string();
    let server = std::thread::spawn(move || {
        let mut record = [0; 2];
        listener.accept().unwrap().0.read_exact(&mut record).map(|()| record).unwrap()
    });
    let heard = run(&Job::Fetch { url: format!("webcal://{place}/"), max_bytes: 9, allow: vec![place] }, &[], &[]);
    assert_eq!(heard.last, Some(FromWorker::Failed("the site broke off".into())));
    assert_eq!(server.join().unwrap(), [0x16, 3], "a TLS handshake begins so");
}
