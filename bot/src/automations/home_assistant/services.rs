//! The services that may be called, and the data that each may carry.
//!
//! This lists what is allowed, because Home Assistant has many ways to reach past one entity: every
//! script is also a service of its own, `scene.apply` takes any entities, and data can name an
//! area, a device, a floor or a label.

use anyhow::{Context, Result, bail, ensure};
use butler_core::{Effect, Problem};
use serde_json::Value;

use crate::automations::call::Arguments;

/// Domains, their services, and the data for those, each a list of words.
const SERVICES: [(&str, &str, &str); 19] = [
    (
        "light",
        "turn_on turn_off toggle",
        "brightness brightness_pct brightness_step_pct color_name color_temp_kelvin rgb_color effect transition",
    ),
    ("fan", "turn_on turn_off toggle set_percentage set_preset_mode oscillate", "percentage preset_mode oscillating"),
    (
        "climate",
        "turn_on turn_off set_temperature set_hvac_mode set_preset_mode set_fan_mode",
        "temperature target_temp_low target_temp_high hvac_mode preset_mode fan_mode",
    ),
    ("humidifier", "turn_on turn_off toggle set_humidity set_mode", "humidity mode"),
    (
        "media_player",
        "turn_on turn_off media_play media_pause media_stop media_next_track media_previous_track volume_set \
         volume_up volume_down volume_mute select_source",
        "volume_level is_volume_muted source",
    ),
    ("switch input_boolean siren script", "turn_on turn_off toggle", ""),
    ("scene", "turn_on", "transition"),
    ("automation", "turn_on turn_off trigger", ""),
    ("button input_button", "press", ""),
    ("number input_number text input_text", "set_value", "value"),
    ("select input_select", "select_option", "option"),
    ("timer", "start pause cancel finish", "duration"),
    ("vacuum", "start pause stop return_to_base locate", ""),
    ("lawn_mower", "start_mowing pause dock", ""),
    ("water_heater", "turn_on turn_off set_temperature set_operation_mode", "temperature operation_mode"),
    ("valve", "open_valve close_valve stop_valve set_valve_position", "position"),
    ("cover", "open_cover close_cover stop_cover set_cover_position set_cover_tilt_position", "position tilt_position"),
    ("lock", "lock unlock open", "code"),
    ("alarm_control_panel", "alarm_arm_home alarm_arm_away alarm_arm_night alarm_arm_vacation alarm_disarm", "code"),
];

pub fn domain(entity: &str) -> &str {
    entity.split('.').next().unwrap_or_default()
}

/// Only these few can be granted. A switch, a button, a scene or a script may work a door.
pub fn effect(entity: &str) -> Effect {
    match domain(entity) {
        "light" => Effect::Write("home-lights"),
        "climate" | "fan" | "humidifier" => Effect::Write("home-climate"),
        "media_player" => Effect::Write("home-media"),
        _ => Effect::Grave,
    }
}

fn of(entity: &str) -> Option<(&'static str, &'static str)> {
    let row = SERVICES.iter().find(|(domains, ..)| has(domains, domain(entity)));
    row.map(|(_, services, fields)| (*services, *fields))
}

pub fn has_any(entity: &str) -> bool {
    of(entity).is_some()
}

/// The service's own name, if it may be called on `entity` with `data`.
pub fn check(entity: &str, service: &str, data: &Arguments) -> Result<String> {
    let (services, fields) = of(entity).with_context(|| Problem::new(format!("{entity} can only be read.")))?;
    let service = service.strip_prefix(&format!("{}.", domain(entity))).unwrap_or(service);
    ensure!(has(services, service), Problem::new(format!("The services for {entity} are: {services}.")));
    let is_plain = |value: &Value| match value {
        Value::Array(values) => values.iter().all(Value::is_number),
        value => !value.is_object(),
    };
    if !data.iter().all(|(name, value)| has(fields, name) && is_plain(value)) {
        let fields = if fields.is_empty() { "none" } else { fields };
        bail!(Problem::new(format!("The data that {entity} takes, as plain values: {fields}.")));
    }
    Ok(service.to_owned())
}

pub fn has(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}
