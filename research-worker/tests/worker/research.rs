//! Planning, searching and writing, with models that do and do not follow the format.

use research_protocol::pipe::*;

use crate::bot::*;
use crate::site::Site;

const PRICES: &str = "<p>A swim costs 4.50 for adults and 2.00 for children.</p>";

#[test]
fn a_simple_question_costs_two_model_calls_and_comes_with_its_sources() {
    let site = Site::of(&[("/hours", HOURS), ("/prices", PRICES)]);
    let job = Research { town: Some("Ghent".into()), language: Some("nl-BE".into()), ..research(&site) };
    let model = [says("SEARCH: pool hours Ghent"), says("It opens at 09:30 [1].\nSEARCH: more")];
    let (report, heard) = report(&job, &model, &[hits(&site, &["/hours", "/gone", "/prices", "/hours#top"])]);
    assert_eq!(report.text, "It opens at 09:30 [1].");
    assert_eq!(sources(&report), [site.url("/hours"), site.url("/prices")]);
    assert_eq!(report.sources[0].title, "Town pool");
    assert_eq!(report.unread, [Unread { url: site.url("/gone"), why: "the site answered 404 Not Found".into() }]);
    assert_eq!(heard.queries, ["pool hours Ghent"]);
    assert_eq!(heard.progress, [Progress::Searching, Progress::Reading { pages: 3 }, Progress::Writing]);
    for (system, user) in &heard.prompts {
        assert!(
            [QUESTION, "Ghent", "nl-BE", "2 January"].iter().all(|fact| user.contains(fact) && !system.contains(fact))
        );
    }
    assert!(heard.shown().contains("opens at 09:30"));
    assert!(site.heads().iter().all(|head| head.contains("accept-language: nl-BE")));
}

#[test]
fn a_malformed_plan_falls_back_to_the_question_as_asked() {
    let site = Site::of(&[("/", HOURS)]);
    let tool_call = r#"<tool_call>{"name": "search", "arguments": {}}</tool_call>"#;
    for plan in [
        says("Pools usually open early."),
        says(tool_call),
        says(""),
        says("SEARCH: …\nSEARCH: goose roasting time"),
        Reply::Error("busy".into()),
    ] {
        let (report, heard) = report(&research(&site), &[plan, says("Open: 9:30 to 17:00")], &[hits(&site, &["/"])]);
        assert_eq!(heard.queries, [QUESTION]);
        assert_eq!((report.text.as_str(), report.sources.len()), ("Open: 9:30 to 17:00", 1));
    }
}

#[test]
fn a_search_that_gives_nothing_to_read_is_reported_and_never_answered() {
    let site = Site::of(&[]);
    for (found, expected) in [
        (Reply::Error("rate limited".into()), "The search failed, so there is no answer: rate limited"),
        (Reply::Hits(Vec::new()), "The search found nothing, so there is no answer."),
        (hits(&site, &["/gone"]), "None of the pages found could be read, so there is no answer."),
    ] {
        let (report, _) = report(&research(&site), &[says("")], &[found]);
        assert_eq!((report.text.as_str(), report.sources.len()), (expected, 0));
    }
}

#[test]
fn later_hits_are_read_when_the_first_all_fail() {
    let site = Site::of(&[("/g", HOURS)]);
    let found = hits(&site, &["/a", "/b", "/c", "/d", "/e", "/f", "/g"]);
    let (report, _) = report(&research(&site), &[says(""), says("09:30")], &[found]);
    assert_eq!((sources(&report), report.unread.len()), (vec![&*site.url("/g")], 6));
}

#[test]
fn duckduckgo_links_are_unwrapped_and_its_advertisements_skipped() {
    let site = Site::of(&[("/hours?a=1&b=2", HOURS), ("/ad", PRICES)]);
    let result = |class: &str, to: String| {
        let to: String = url::form_urlencoded::byte_serialize(to.as_bytes()).collect();
        let link = format!("<a class=result__a href='//duckduckgo.com/l/?uddg={to}&amp;rut=1'>Pool</a>");
        format!("<div class='result web-result {class}'><h2>{link}</h2></div>")
    };
    let results = [
        result("result--ad", site.url("/ad")),
        result("", "https://duckduckgo.com/y.js?ad_domain=shop.example".into()),
        result("", site.url("/hours?a=1&b=2")),
    ];
    let page = Reply::ResultPage(format!("<div id=links>{}</div>", results.concat()));
    let (report, heard) = report(&research(&site), &[says(""), says("09:30")], &[page]);
    assert_eq!(sources(&report), [site.url("/hours?a=1&b=2")]);
    assert_eq!((site.visits().len(), heard.resolved.len()), (1, 0));
}

#[test]
fn a_blocked_or_empty_result_page_is_asked_again_once() {
    let site = Site::of(&[("/", HOURS)]);
    let blocked = Reply::ResultPage("<form id=challenge-form></form>".into());
    for page in [blocked.clone(), Reply::ResultPage("<div id=links></div>".into())] {
        let (report, heard) = report(&research(&site), &[says(""), says("09:30")], &[page, hits(&site, &["/"])]);
        assert_eq!((heard.queries, report.sources.len()), (vec![QUESTION.to_owned(); 2], 1));
    }
    let (report, _) = report(&research(&site), &[says("")], &[blocked.clone(), blocked]);
    assert!(report.text.contains("DuckDuckGo blocked the search"), "{report:?}");
}

#[test]
fn a_hard_question_takes_more_rounds_by_query_or_listed_link_within_the_limits() {
    let home = "<p>Welcome to the town pool, where we keep a page of <a href=/hours>Sunday hours</a> for you.</p>";
    let site = Site::of(&[("/", home), ("/hours", HOURS), ("/prices", PRICES)]);
    let model = [says("OPEN: L1, L9"), says("**SEARCH:** pool prices"), says("09:30 [2], for 4.50 [3].\nSEARCH: more")];
    let mut job = reading(&site, &["/"]);
    job.limits.model_calls = 3;
    let (report, heard) = report(&job, &model, &[hits(&site, &["/prices"])]);
    assert!(heard.prompts[0].1.contains("L1 Sunday hours") && !heard.prompts[2].0.contains("SEARCH"));
    assert_eq!(sources(&report), ["/", "/hours", "/prices"].map(|path| site.url(path)));
    assert_eq!(report.text, "09:30 [2], for 4.50 [3].");
}

#[test]
fn a_url_from_the_model_or_the_question_is_never_fetched() {
    let site = Site::of(&[("/", HOURS)]);
    let composed = site.url("/composed");
    let job = Research { question: format!("What is at {}?", site.url("/asked")), ..research(&site) };
    let model = [says(&format!("SEARCH: {composed}")), says(&format!("OPEN: {composed}\nOPEN: 7")), says("Hours.")];
    let (report, _) = report(&job, &model, &[hits(&site, &["/"])]);
    assert_eq!((site.visits(), report.text.as_str()), (vec!["/".to_owned()], "Hours."));
}

#[test]
fn only_citations_of_fetched_pages_survive() {
    let site = Site::of(&[("/hours", HOURS), ("/prices", PRICES)]);
    let fetched = format!("See {0}, or [prices]({0}).", site.url("/prices"));
    for (written, expected) in [
        (
            "At 09:30 [1][7]. Free [0]. Both [1, 2, 3] [1-9] [L1] in [2027].",
            "At 09:30 [1]. Free. Both [1][2] [1][2] in [2027].",
        ),
        (
            "Book (https://made.example/up?q=1) at [the desk](http://made.example), made.example/x.",
            "Book at the desk,.",
        ),
        ("At 09:30 [[9]7] [Source 7] [source 2] [1,  7].", "At 09:30 [?] [2] [1]."),
        ("九点开门【1】【7†source】［2，7］。见https://made.example/a。五点关门[1]", "九点开门[1][2]。见。五点关门[1]"),
        ("From St.Gallen/Winkeln, see https://made.example/a[1]", "From St.Gallen/Winkeln, see[1]"),
        (&fetched, "See [2], or prices [2]."),
        ("<think>Let me see.</think>\nAt 9 a.m./p.m., 5 km/h [1]", "At 9 a.m./p.m., 5 km/h [1]"),
        (&"é".repeat(9000), &("é".repeat(MAX_REPORT_CHARS - 1) + "…")),
    ] {
        assert_eq!(report(&reading(&site, &["/hours", "/prices"]), &[says(written)], &[]).0.text, expected);
    }
}

#[test]
fn when_the_model_writes_nothing_usable_the_closest_passages_are_quoted() {
    let site = Site::of(&[("/", HOURS)]);
    let call = r#"{"name": "research"}"#;
    let calls = ["@", "[@]", "```json\n@\n```", "Let me look.\n<tool_call>@</tool_call>", "[TOOL_CALLS] [@]"];
    let calls = calls.map(|shape| says(&shape.replace('@', call)));
    for written in [Reply::Error("down".into()), says(""), says(" [1] ")].into_iter().chain(calls) {
        let text = report(&reading(&site, &["/"]), &[written], &[]).0.text;
        assert!(text.starts_with("The model wrote no answer") && text.ends_with("closes at 17:00.” [1]"), "{text}");
    }
}

#[test]
fn the_answer_deep_in_a_long_page_reaches_a_small_prompt() {
    let filler = |from| {
        (from..from + 300).map(|n| format!("<p>The lifeguards of year {n} won the cup.</p>")).collect::<String>()
    };
    let site = Site::of(&[("/", &format!("{}{HOURS}{}", filler(0), filler(300)))]);
    let mut job = reading(&site, &["/"]);
    job.limits.prompt_bytes = 1_800;
    assert!(report(&job, &[says("09:30")], &[]).1.shown().contains("opens at 09:30"));
}

#[test]
fn no_more_pages_are_fetched_than_the_limit() {
    let site = Site::of(&[("/a", HOURS), ("/b", PRICES), ("/c", HOURS)]);
    let mut job = reading(&site, &["/a", "/b", "/c"]);
    job.limits.pages = 2;
    let (report, _) = report(&job, &[says("09:30")], &[]);
    assert_eq!(site.visits(), ["/a", "/b"]);
    assert_eq!(report.unread[0].url, site.url("/c"));
}

#[test]
fn a_parser_that_spins_is_stopped_and_the_job_still_reports() {
    let mut job = research(&Site::of(&[]));
    job.limits.searches = 1;
    // The HTML parser takes time with the square of the depth.
    let (report, _) = report(&job, &[says("")], &[Reply::ResultPage("<ul>".repeat(60_000))]);
    assert!(report.text.ends_with("it took too long to read"), "{report:?}");
}

#[test]
fn a_pages_bracketed_numbers_keep_their_meaning_but_cannot_pass_for_a_source() {
    let site =
        Site::of(&[("/", "<p>The pool opened in spring.[12] Sunday hours are [10-17] all year. [[3]2] Council</p>")]);
    let (_, heard) = report(&reading(&site, &["/"]), &[says("10")], &[]);
    assert!(heard.shown().contains("in spring. Sunday hours are (10-17) all year. (2) Council"), "{}", heard.shown());
}

#[test]
fn a_timetable_gets_less_room_than_prose_because_each_digit_is_a_token() {
    let rows: String = (0..2000).map(|n| format!("<p>{n:04} 06:15 06:45 07:15 07:45 08:15</p>")).collect();
    let site = Site::of(&[("/", &rows)]);
    let (_, heard) = report(&reading(&site, &["/"]), &[says("06:15")], &[]);
    assert!((3_000..6_000).contains(&heard.shown().len()), "{}", heard.shown().len());
}

#[test]
fn a_plan_in_another_script_is_understood() {
    let site = Site::of(&[("/", HOURS)]);
    let (_, heard) =
        report(&research(&site), &[says("SEARCH：游泳池 开放时间"), says("09:30")], &[hits(&site, &["/"])]);
    assert_eq!(heard.queries, ["游泳池 开放时间"]);
}
