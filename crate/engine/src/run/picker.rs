//! A figure's controls, declared by using them: asking for a value both offers the control and reads its setting.

use std::ops::RangeInclusive;

use setwise_report::{Control, ControlKind, Settings, figure::Paint};

/// Reads the settings of one drawing. A setting that is absent or not valid gives the default.
pub(crate) struct Picker<'a> {
    settings: &'a Settings,
    controls: Vec<Control>,
    /// What the figure offers to add to the sample sheet.
    pub column: Option<setwise_report::NewColumn>,
}

impl<'a> Picker<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, controls: Vec::new(), column: None }
    }

    pub fn into_controls(self) -> Vec<Control> {
        self.controls
    }

    /// The index of the chosen set among `names`, which must not be empty.
    pub fn set(&mut self, names: &[String], default: usize) -> usize {
        self.choice("set", "Set", names, default)
    }

    /// The index of the chosen gene.
    pub fn gene(&mut self, names: &[String], default: usize) -> usize {
        self.choice("gene", "Gene", names, default)
    }

    /// The index of the chosen sample.
    pub fn sample(&mut self, names: &[String], default: usize) -> usize {
        self.choice("sample", "Sample", names, default)
    }

    /// Whether a setting has been given, with another value than this. No control is offered.
    pub fn asks_for_another(&self, name: &str, value: &str) -> bool {
        self.settings.get(name).is_some_and(|chosen| chosen != value)
    }

    /// Whether a setting has this value. No control is offered.
    pub fn is_chosen(&self, name: &str, value: &str) -> bool {
        self.settings.get(name).is_some_and(|chosen| chosen == value)
    }

    /// The index of one of `options`. With only one, no control is offered.
    pub fn choice(&mut self, name: &str, label: &str, options: &[impl AsRef<str>], default: usize) -> usize {
        let chosen =
            self.settings.get(name).and_then(|value| options.iter().position(|option| option.as_ref() == value));
        let chosen = chosen.unwrap_or(default);
        if options.len() > 1 {
            self.offer(name, label, ControlKind::Choice(owned(options)), options[chosen].as_ref().into());
        }
        chosen
    }

    /// The indices of any number of `options`, in the order chosen.
    pub fn choices(&mut self, name: &str, label: &str, options: &[impl AsRef<str>], default: &[usize]) -> Vec<usize> {
        let index = |value: &str| options.iter().position(|option| option.as_ref() == value);
        let chosen =
            self.settings.get(name).map_or_else(|| default.to_vec(), |text| text.lines().filter_map(index).collect());
        if !options.is_empty() {
            let value: Vec<&str> = chosen.iter().map(|&index| options[index].as_ref()).collect();
            self.offer(name, label, ControlKind::Choices(owned(options)), value.join("\n"));
        }
        chosen
    }

    /// A number within `range`.
    pub fn number(&mut self, name: &str, label: &str, range: RangeInclusive<f64>, step: f64, default: f64) -> f64 {
        let given = self.settings.get(name).and_then(|value| value.parse().ok()).filter(|value: &f64| !value.is_nan());
        let (min, max) = range.into_inner();
        let value = given.unwrap_or(default).max(min).min(max);
        self.offer(name, label, ControlKind::Number { min, max, step }, value.to_string());
        value
    }

    /// How many things to show, from 1 to `most`; 0 if `most` is.
    pub fn count(&mut self, name: &str, label: &str, most: usize, default: usize) -> usize {
        self.number(name, label, 1.0..=most as f64, 1.0, default as f64) as usize
    }

    pub fn toggle(&mut self, name: &str, label: &str, default: bool) -> bool {
        let value = self.settings.get(name).and_then(|value| value.parse().ok()).unwrap_or(default);
        self.offer(name, label, ControlKind::Toggle, value.to_string());
        value
    }

    pub fn text(&mut self, name: &str, label: &str) -> &'a str {
        let value = self.settings.get(name).map_or("", String::as_str);
        self.offer(name, label, ControlKind::Text, value.into());
        value
    }

    /// The colour of a column's level: the reader's, or else `usual`. A control is offered if it `is_editable`.
    pub fn colour(&mut self, [column, level]: [&str; 2], usual: Paint, is_editable: bool) -> Paint {
        let name = format!("colour:{column}:{level}");
        let chosen = self.settings.get(&name).and_then(|value| Some((Paint::chosen(value)?, value.clone())));
        let (paint, value) = chosen.unwrap_or((usual, String::new()));
        if is_editable {
            self.offer(&name, level, ControlKind::Colour(paint), value);
        }
        paint
    }

    /// Puts a column's levels in the reader's order. A control is offered if it `is_editable`.
    pub fn order(&mut self, column: &str, levels: &mut [&str], is_editable: bool) {
        let name = format!("order:{column}");
        let chosen: Vec<&str> = self.settings.get(&name).into_iter().flat_map(|text| text.lines()).collect();
        levels.sort_by_key(|level| chosen.iter().position(|other| other == level).unwrap_or(usize::MAX));
        if is_editable && levels.len() > 1 {
            let known: Vec<&str> = chosen.into_iter().filter(|level| levels.contains(level)).collect();
            self.offer(&name, column, ControlKind::Order(owned(levels)), known.join("\n"));
        }
    }

    fn offer(&mut self, name: &str, label: &str, kind: ControlKind, value: String) {
        if self.controls.iter().all(|control| control.name != name) {
            self.controls.push(Control { name: name.into(), label: label.into(), kind, value });
        }
    }
}

fn owned(options: &[impl AsRef<str>]) -> Vec<String> {
    options.iter().map(|option| option.as_ref().to_owned()).collect()
}
