//! The `[weather]` table.

use serde::Deserialize;

use super::WebAddress;

/// Where [the weather](daily-use.md#weather) comes from.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WeatherSettings {
    /// The home town, until `/home` sets another.
    pub place: Option<String>,
    /// Default: `true` in the time zones of the United States.
    pub fahrenheit: Option<bool>,
    /// Another Open-Meteo server, for forecasts.
    pub forecast_url: Option<WebAddress>,
    /// Another Open-Meteo server, for finding places.
    pub geocoding_url: Option<WebAddress>,
}
