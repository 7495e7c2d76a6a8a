use super::*;

const BUDGET: Budget = Budget { daily: Some(Usd::cents(100)), monthly: Some(Usd::cents(150)) };

fn payer(members: &[u64]) -> Payer {
    Payer {
        purpose: Purpose::Conversation,
        members: members.iter().copied().map(UserId::new).collect(),
    }
}

fn date(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

#[test]
fn each_ceiling_holds_until_its_period_ends() {
    let mut daily_totals = DailyTotals::default();
    let reached = |daily_totals: &DailyTotals, day, who| {
        daily_totals.ceiling_reached(BUDGET, date(day), &payer(who))
    };
    daily_totals.correct(date("2026-01-30"), &payer(&[1]), Usd::ZERO, Usd::cents(49));
    assert_eq!(reached(&daily_totals, "2026-01-30", &[1]), None);
    daily_totals.correct(date("2026-01-30"), &payer(&[1, 2]), Usd::ZERO, Usd::cents(2));
    assert_eq!(reached(&daily_totals, "2026-01-30", &[1]), Some(Ceiling::MemberShare));
    assert_eq!(reached(&daily_totals, "2026-01-30", &[2]), None);
    daily_totals.correct(date("2026-01-30"), &payer(&[]), Usd::ZERO, Usd::cents(49));
    assert_eq!(reached(&daily_totals, "2026-01-30", &[2]), Some(Ceiling::Day));
    assert_eq!(reached(&daily_totals, "2026-01-31", &[1]), None);
    daily_totals.correct(date("2026-01-31"), &payer(&[]), Usd::ZERO, Usd::cents(50));
    assert_eq!(reached(&daily_totals, "2026-01-31", &[2]), Some(Ceiling::Month));
    assert_eq!(reached(&daily_totals, "2026-02-01", &[1]), None);
}

#[test]
fn settling_replaces_the_estimate_and_survives_a_round_trip() {
    let mut daily_totals = DailyTotals::default();
    let day = date("2026-01-30");
    daily_totals.correct(day, &payer(&[1]), Usd::ZERO, Usd::cents(90));
    daily_totals.correct(day, &payer(&[1]), Usd::cents(90), Usd::from(0.012_345_678));
    let daily_totals: DailyTotals =
        serde_json::from_slice(&serde_json::to_vec(&daily_totals).unwrap()).unwrap();
    assert_eq!(daily_totals.spent(day, day), Usd::from(0.012_345_678));
    assert_eq!(daily_totals.ceiling_reached(BUDGET, day, &payer(&[1])), None);
}

#[test]
fn in_a_crowd_the_shares_stay_few_and_a_heavy_spender_is_still_stopped() {
    let mut daily_totals = DailyTotals::default();
    let day = date("2026-01-30");
    for passer_by in 2..1003 {
        daily_totals.correct(day, &payer(&[passer_by]), Usd::ZERO, Usd::from(0.0004));
        daily_totals.correct(day, &payer(&[1]), Usd::ZERO, Usd::from(0.0005));
    }
    assert_eq!(daily_totals.days[&day].members.len(), SHARES_KEPT);
    assert_eq!(daily_totals.ceiling_reached(BUDGET, day, &payer(&[1])), Some(Ceiling::MemberShare));
    assert_eq!(daily_totals.ceiling_reached(BUDGET, day, &payer(&[1002])), None);
}

fn spend(daily_totals: &mut DailyTotals, day: &str, members: &[u64], cents: u64) {
    daily_totals.observe_date(date(day));
    daily_totals.correct(date(day), &payer(members), Usd::ZERO, Usd::cents(cents));
}

fn ceiling_on(daily_totals: &mut DailyTotals, day: &str) -> Option<Ceiling> {
    daily_totals.observe_date(date(day));
    daily_totals.ceiling_reached(BUDGET, date(day), &payer(&[1]))
}

#[test]
fn old_days_and_their_members_are_dropped() {
    let mut daily_totals = DailyTotals::default();
    for day in date("2026-01-01").iter_days().take(100) {
        daily_totals.correct(day, &payer(&[1]), Usd::ZERO, Usd::cents(1));
    }
    assert_eq!(daily_totals.days.len(), 62);
    assert_eq!(daily_totals.days.values().filter(|day| !day.members.is_empty()).count(), 3);
}

#[test]
fn a_clock_that_jumps_and_returns_reopens_no_ceiling() {
    for wrong_date in ["2026-01-21", "2036-01-01", "2026-01-19", "1970-01-01"] {
        for (cents, ceiling) in
            [(50, Ceiling::MemberShare), (100, Ceiling::Day), (150, Ceiling::Month)]
        {
            let mut daily_totals = DailyTotals::default();
            spend(&mut daily_totals, "2026-01-20", &[1], cents);
            spend(&mut daily_totals, wrong_date, &[2], 1);
            assert_eq!(ceiling_on(&mut daily_totals, "2026-01-20"), Some(ceiling), "{wrong_date}");
        }
    }
}

#[test]
fn a_clock_that_goes_back_brings_no_new_budget() {
    for (cents, ceiling) in [(100, Ceiling::Day), (150, Ceiling::Month)] {
        let mut daily_totals = DailyTotals::default();
        spend(&mut daily_totals, "2026-01-20", &[], cents);
        assert_eq!(ceiling_on(&mut daily_totals, "1970-01-01"), Some(ceiling));
    }
}

#[test]
fn what_was_spent_while_the_clock_was_ahead_counts_on_the_day_of_its_return_only() {
    let mut daily_totals = DailyTotals::default();
    spend(&mut daily_totals, "2026-01-20", &[], 60);
    spend(&mut daily_totals, "2036-01-01", &[], 60);
    assert_eq!(ceiling_on(&mut daily_totals, "2026-01-20"), Some(Ceiling::Day));
    assert_eq!(ceiling_on(&mut daily_totals, "2026-01-21"), None);
}

#[test]
fn a_damaged_file_closes_today_and_keeps_the_months_amounts() {
    let text = r#"{"version":1,"days":{"2026-01-19":{"purposes":{"x":{"usd":0.4},"status":{"usd":1.0}}},"2026-01-2"#;
    let mut daily_totals = DailyTotals::recovered(text, date("2026-01-20"));
    assert_eq!(ceiling_on(&mut daily_totals, "2026-01-20"), Some(Ceiling::Day));
    assert_eq!(ceiling_on(&mut daily_totals, "2026-01-21"), None);
    spend(&mut daily_totals, "2026-01-21", &[], 10);
    assert_eq!(ceiling_on(&mut daily_totals, "2026-01-21"), Some(Ceiling::Month));
}

#[test]
fn a_forgotten_members_share_counts_until_the_day_is_over_and_then_goes() {
    let member = UserId::new(987_654);
    let payer = Payer { purpose: Purpose::Conversation, members: vec![member] };
    let budget = Budget { daily: Some(Usd::cents(100)), monthly: None };
    let today: NaiveDate = "2026-03-02".parse().unwrap();
    let mut totals = DailyTotals::default();
    totals.correct(today.pred_opt().unwrap(), &payer, Usd::ZERO, Usd::cents(10));
    totals.correct(today, &payer, Usd::ZERO, Usd::cents(60));
    totals.forget(member, budget, today);
    assert_eq!(totals.ceiling_reached(budget, today, &payer), Some(Ceiling::MemberShare));
    totals.observe_date(today.succ_opt().unwrap());
    assert!(!serde_json::to_string(&totals).unwrap().contains("987654"));
}
