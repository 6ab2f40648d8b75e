//! How much of a picture is shown at each scale. From afar detail goes, and names grow to stay legible.

/// No name is smaller on the screen, in pixels, down to the scale at which a picture gives way to its overview.
pub const LEAST_NAME: f64 = 11.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Distance {
    Near,
    /// Words grow where they have the room, and give way to a name that needs theirs.
    Middle,
    /// Names are left.
    Far,
}

impl Distance {
    pub const ALL: [Self; 3] = [Self::Near, Self::Middle, Self::Far];

    /// The nearest one at which names can be read.
    pub fn at(scale: f64) -> Self {
        Self::ALL.into_iter().find(|it| f64::from(it.name_size()) * scale >= LEAST_NAME).unwrap_or(Self::Far)
    }

    /// The size of a name, in the picture's units.
    pub fn name_size(self) -> i32 {
        match self {
            Self::Near => 15,
            Self::Middle => 19,
            Self::Far => 25,
        }
    }
}
