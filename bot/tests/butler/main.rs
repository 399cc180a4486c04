//! Black-box tests: the real binaries, against stand-ins on loopback.

mod attachments;
mod automations;
mod calendar;
mod cards;
mod commands;
mod compose;
mod crashes;
mod daily;
mod everyday;
mod files;
mod groups;
mod home;
mod lively;
mod members;
mod memory;
mod models;
mod promises;
mod providers;
mod research;
mod sheets;
mod skills;
mod staff;
mod stand_in;
mod telegram;
mod week;
