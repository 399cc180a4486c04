//! Open-Meteo's answer. Only numbers and dates are read, so no outside text comes in with it.

use butler_core::{Rich, say};
use jiff::civil::Date;
use serde::Deserialize;

use crate::when::show_near_day;

#[derive(Deserialize)]
pub struct Forecast {
    daily: Daily,
    current: Option<Current>,
    #[serde(skip)]
    pub fahrenheit: bool,
}

#[derive(Deserialize)]
struct Current {
    temperature_2m: Option<f32>,
}

#[derive(Deserialize)]
struct Daily {
    time: Vec<Date>,
    weather_code: Vec<Option<u8>>,
    temperature_2m_min: Vec<Option<f32>>,
    temperature_2m_max: Vec<Option<f32>>,
    #[serde(default)]
    precipitation_probability_max: Vec<Option<f32>>,
}

impl Forecast {
    pub const DAILY: &str = "weather_code,temperature_2m_min,temperature_2m_max,precipitation_probability_max";

    pub fn on(&self, date: Date) -> Option<Rich> {
        let (daily, index) = (&self.daily, self.daily.time.iter().position(|day| *day == date)?);
        let whole = |values: &[Option<f32>]| values.get(index).copied().flatten().map(|value| value.round() as i32);
        let (low, high) = whole(&daily.temperature_2m_min).zip(whole(&daily.temperature_2m_max))?;
        let range = say!("weather-range", low = low, high = high, unit = self.unit());
        let chance = whole(&daily.precipitation_probability_max).filter(|chance| *chance >= 20);
        let wet = chance.map(|chance| say!("weather-wet", chance = chance));
        let sky = daily.weather_code.get(index).copied().flatten().and_then(sky);
        Some(Rich::joined(", ", [sky, Some(range), wet].into_iter().flatten()))
    }

    pub fn week(&self) -> Rich {
        let now = self.current.as_ref().and_then(|current| current.temperature_2m);
        let now = now.map(|degrees| say!("weather-now", degrees = degrees.round() as i32, unit = self.unit()));
        let day = |date: &Date| Some(show_near_day(*date).own(": ").append(self.on(*date)?));
        Rich::lines(now.into_iter().chain(self.daily.time.iter().take(8).filter_map(day)))
    }

    fn unit(&self) -> &'static str {
        if self.fahrenheit { "°F" } else { "°C" }
    }
}

/// A WMO weather code in words.
fn sky(code: u8) -> Option<Rich> {
    Some(match code {
        0 | 1 => say!("weather-clear"),
        2 => say!("weather-partly-cloudy"),
        3 => say!("weather-overcast"),
        45 | 48 => say!("weather-fog"),
        51..=55 => say!("weather-drizzle"),
        56 | 57 | 66 | 67 => say!("weather-ice"),
        61..=65 => say!("weather-rain"),
        71..=77 | 85 | 86 => say!("weather-snow"),
        80..=82 => say!("weather-showers"),
        95..=99 => say!("weather-thunder"),
        _ => return None,
    })
}
