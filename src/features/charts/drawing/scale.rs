//! A chart's axis of values, with round numbers on it.

const STEPS_WANTED: f64 = 5.0;

/// An axis of values, from `low` upwards in equal steps.
pub struct Scale {
    low: f64,
    step: f64,
    steps: u32,
}

impl Scale {
    pub fn covering(low: f64, high: f64) -> Self {
        let span =
            if high - low > high.abs().max(1e-3) * 1e-9 { high - low } else { high.abs().max(1.0) };
        let power = 10f64.powf((span / STEPS_WANTED).log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|it| it * power)
            .into_iter()
            .find(|step| span / step <= STEPS_WANTED + 1.0)
            .unwrap_or(10.0 * power);
        let first = (low / step).floor();
        Self { low: first * step, step, steps: ((high / step).ceil() - first).max(1.0) as u32 }
    }

    /// From 0 at the bottom to 1 at the top.
    pub fn place(&self, value: f64) -> f32 {
        ((value - self.low) / (self.step * f64::from(self.steps))).clamp(0.0, 1.0) as f32
    }

    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (0..=self.steps)
            .map(|n| self.low + self.step * f64::from(n))
            .map(|value| (value, format_number(value, self.step)))
    }
}

/// To three significant digits or so.
pub fn short(value: f64) -> String {
    format_number(value, value.abs() / 100.0)
}

/// With the decimals that `precision` calls for, and a letter for large numbers.
fn format_number(value: f64, precision: f64) -> String {
    let units: [(f64, &str); 4] = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, letter) =
        units.into_iter().find(|(unit, _)| value.abs() >= unit.max(1e4)).unwrap_or((1.0, ""));
    let decimals = (-(precision / unit).log10()).ceil().clamp(0.0, 9.0) as usize;
    let digits = format!("{:.decimals$}", value / unit);
    let digits =
        if decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    format!("{}{letter}", if digits == "-0" { "0" } else { digits })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        let ticks = |low, high| {
            Scale::covering(low, high).ticks().map(|(_, text)| text).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(ticks(0.0, 12.0), "0 2 4 6 8 10 12");
        assert_eq!(ticks(-0.15, 0.3), "-0.2 -0.1 0 0.1 0.2 0.3");
        assert_eq!(ticks(0.0, 2.4e6), "0 500k 1M 1.5M 2M 2.5M");
        assert_eq!([0.0, 1234.0, 0.01234, 45_678.0].map(short), ["0", "1234", "0.0123", "45.7k"]);
    }
}
