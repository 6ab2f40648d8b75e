//! The page, for Trunk.

fn main() {
    amqp_lab::ui::start();
}
