//! An entity's state as a line for the model. Numbers and Home Assistant's fixed words are household
//! data, so that looking at a light does not expose the turn; any other text is outside.

use butler_core::Kind;
use serde_json::Value;

use super::services::has;

const FIXED_WORDS: &str = "on off unknown unavailable open opening closed closing locked locking unlocked unlocking \
    jammed home not_home idle playing paused standby active heat cool heat_cool auto dry fan_only docked cleaning \
    returning disarmed arming pending triggered armed_home armed_away armed_night armed_vacation \
    % °C °F W kW Wh kWh V A lx hPa ppm µg/m³ m³ L mm km km/h s min h";
const BRIEF: &str = "unit_of_measurement brightness temperature current_temperature humidity current_humidity \
    current_position percentage volume_level battery_level";
/// These hold keys to a camera's or a player's pictures.
const WITHHELD: &str = "access_token entity_picture entity_picture_local";

pub struct State {
    pub kind: Kind,
    /// As it came, before cleaning.
    pub raw: String,
}

impl State {
    pub fn of(state: &Value, details: bool) -> Self {
        let attributes = state["attributes"].as_object().into_iter().flatten();
        let wanted = |name: &str| if details { !has(WITHHELD, name) } else { has(BRIEF, name) };
        let shown: Vec<_> = attributes.filter(|(name, value)| wanted(name) && !value.is_null()).collect();
        let is_fixed = !details && is_fixed(&state["state"]) && shown.iter().all(|(_, value)| is_fixed(value));
        let raw = shown
            .iter()
            .fold(words(&state["state"]), |line, (name, value)| format!("{line}, {name}: {}", words(value)));
        Self { kind: if is_fixed { Kind::Household } else { Kind::Outside }, raw }
    }
}

fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn is_fixed(value: &Value) -> bool {
    let words = words(value);
    has(FIXED_WORDS, &words) || words.parse::<f64>().is_ok()
}
