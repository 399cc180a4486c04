//! Letters, photos, voice notes, and whatever else a family throws at a chat.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::home::{BELL, Home, OWNER, texts};
use crate::stand_in::model::{call, calls, say};
use crate::stand_in::server::Response;

const TABLE_AND_SCAN: &[u8] = b"\xFF\xDB\x00\x04ab\xFF\xDA\x00\x03c\x01\xFF\x00\xFF\xD0\x02";

fn jpeg() -> Vec<u8> {
    [b"\xFF\xD8\xFF\xE1\x00\x09ExifGPS\xFF\xFE\x00\x06NOTE", TABLE_AND_SCAN, b"\xFF\xD9a video follows"].concat()
}

fn pictures_seen(home: &Home) -> Vec<Vec<u8>> {
    let decode = |rest: &str| BASE64_STANDARD.decode(rest.split('"').next().unwrap()).unwrap();
    home.model.saw().split(";base64,").skip(1).map(decode).collect()
}

fn remember() -> [Response; 2] {
    [call("remember", json!({"fact": "x"})), say("")]
}

#[test]
fn a_school_letter_becomes_one_card_with_its_event_task_and_reminder() {
    let home = Home::running();
    let letter = "<html><meta name='author' content='METADATA'><body><p>The trip is on 11 January at 9. Bring a packed lunch.</p></body></html>";
    let step = calls(&[
        ("calendar_add", json!({"title": "School trip", "start": "11 january 9am"})),
        ("task_add", json!({"title": "Sign the form", "due": "thursday"})),
        ("remind", json!({"text": "Packed lunch", "when": "10 january 7pm"})),
    ]);
    let shown = home.upload("trip.html", letter, [step, say("")]);
    assert!(
        shown.len() == 1
            && ["School trip", "Sign the form", "Packed lunch", "outside text"]
                .iter()
                .all(|part| shown[0].text.contains(part))
    );
    let file = home
        .model
        .prompt()
        .into_iter()
        .find(|(_, text)| text.starts_with("An uploaded file:\n<outside-text-"))
        .unwrap()
        .1;
    assert!(file.contains("trip.html") && file.contains("packed lunch") && !file.contains("METADATA"));
    home.say("Thanks", []);
    assert!(!home.model.saw().contains("trip.html") && !home.model.saw().contains("lunch"));
}

#[test]
fn an_album_is_one_exposed_turn_whose_pictures_have_lost_their_metadata() {
    let home = Home::running();
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_be_bytes(), kind, data, b"crc!"].concat();
    let png = |more: Vec<u8>| {
        [b"\x89PNG\r\n\x1a\n".to_vec(), chunk(b"IHDR", b"size"), more, chunk(b"IDAT", b"pixels"), chunk(b"IEND", b"")]
            .concat()
    };
    let parts = [
        json!({"photo": [home.file("", jpeg())], "caption": "front"}),
        json!({"document": home.file("back.PNG", png(chunk(b"tEXt", b"GPS")))}),
    ];
    home.model.will(remember());
    let album = parts.map(|mut part| {
        part["media_group_id"] = "1".into();
        home.message(OWNER, part)
    });
    let shown = home.after(|| drop(home.telegram.deliver("message", album)));
    assert!(shown.len() == 1 && shown[0].labels().contains(&"Approve"));
    assert_eq!(pictures_seen(&home), [[b"\xFF\xD8", TABLE_AND_SCAN, b"\xFF\xD9"].concat(), png(Vec::new())]);
    home.say("Thanks", []);
    assert!(pictures_seen(&home).is_empty() && home.model.saw().contains("front"));
}

#[test]
fn what_cannot_be_read_gets_a_plain_explanation() {
    let home = Home::running();
    let blind = Response::json(500, json!({"error": {"message": "image input is not supported"}}));
    assert!(
        home.send(OWNER, json!({"photo": [home.file("", jpeg())]}), [blind])[0].text.contains("cannot see pictures")
    );
    for (document, said) in [
        (json!({"file_id": "0", "file_size": 21 << 20}), "over 20 MB"),
        (json!({"file_id": "gone"}), "could not download"),
        (home.file("cut.jpg", &jpeg()[..30]), "JPEG and PNG"),
        (home.file("broken.pdf", "%PDF-1.7 and nothing more"), "I could not read broken.pdf: "),
    ] {
        let shown = home.send(OWNER, json!({"document": document}), []);
        assert!(shown.len() == 1 && shown[0].text.contains(said), "{shown:?}");
    }
    assert_eq!(home.model.calls(), 1);
}

#[test]
fn a_voice_note_is_the_members_words_and_a_forwarded_one_is_not() {
    let mut home = Home::new();
    home.env.extend([
        ("BUTLER_TRANSCRIPTION_URL", home.web.url("/v1")),
        ("BUTLER_TRANSCRIPTION_KEY", "voice-SECRET".into()),
    ]);
    home.start();
    home.web.route("/v1/audio/transcriptions", Response::json(200, json!({"text": " Remember the milk. "})));
    let shown = home.send(OWNER, json!({"voice": home.file("voice.oga", "OggS sound")}), remember());
    assert_eq!(
        (shown[0].text.as_str(), shown[1].labels()),
        (format!("{BELL} Heard\nRemember the milk.").as_str(), vec!["Undo"])
    );
    assert!(home.model.prompt().contains(&("user".into(), "Remember the milk.".into())));
    let request = home.web.state().requests[0].clone();
    let form = String::from_utf8(request.body.clone()).unwrap();
    assert!(
        form.contains("voice.ogg")
            && form.contains("OggS sound")
            && request.header("authorization") == "Bearer voice-SECRET"
    );

    let forwarded = json!({"voice": home.file("", "OggS"), "forward_origin": {"type": "hidden_user"}});
    assert!(home.send(OWNER, forwarded, remember())[1].labels().contains(&"Approve"));
}

#[test]
fn with_no_transcription_service_a_voice_note_says_how_to_get_one() {
    let home = Home::running();
    let shown = home.send(OWNER, json!({"voice": home.file("", "OggS")}), []);
    assert!(shown.len() == 1 && shown[0].text.contains("BUTLER_TRANSCRIPTION_URL") && home.model.calls() == 0);
}

#[test]
fn a_location_a_contact_and_a_video_are_understood_for_what_they_are() {
    let home = Home::running();
    for (fields, seen) in [
        (
            json!({"location": {"latitude": 48.4, "longitude": 9.99}, "venue": {"title": "Pool"}}),
            "latitude 48.4, longitude 9.99 Pool",
        ),
        (json!({"contact": {"first_name": "Plumber", "phone_number": "+49 731 555"}}), "Plumber, +49 731 555"),
        (json!({"video": {"file_id": "v"}}), "a video"),
    ] {
        assert_eq!(texts(&home.send(OWNER, fields, [])), ["ok"]);
        assert!(home.model.prompt().pop().unwrap().1.contains(seen));
    }
}

#[test]
fn a_calendar_file_or_a_spreadsheet_goes_on_a_card() {
    let home = Home::running();
    let ics = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART:20300111T090000\nSUMMARY:Sports day\nEND:VEVENT\nEND:VCALENDAR\n";
    let card = home.upload("school.ics", ics, []).remove(0);
    assert_eq!(home.model.calls(), 0);
    home.tap(&card, "Approve");
    assert!(home.run(&["agenda", "--from", "2030-01-11", "--to", "2030-01-12"], "").1.contains("Sports day"));
    assert_eq!(home.upload("bad.ics", "not a calendar", []).len(), 1);

    let card = home.upload("spending.csv", "what;amount\npetrol;42,50\nbread;3,10\n", []).remove(0);
    assert!(home.tap(&card, "Approve").text.contains("approved by Ann"));
}
