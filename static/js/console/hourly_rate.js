// Shows what a reward comes to, as it is typed into the form for a draft on Prolific.

const { currencies, rates } = JSON.parse(document.getElementById("for-script").textContent);
const output = document.getElementById("hourly-rate");
const { project, reward, minutes, places } = output.form.elements;

function show() {
  const currency = currencies[project.value];
  const money = (cents) => `${(cents / 100).toFixed(2)} ${currency}`;
  const cents = Math.round(reward.valueAsNumber * 100);
  const hourly = Math.floor((cents * 60) / minutes.valueAsNumber);
  const known = rates[currency];
  output.value = [
    Number.isFinite(hourly) && `That is ${money(hourly)} an hour.`,
    known && `Prolific asks for at least ${money(known.least)} an hour,`,
    known && `and advises ${money(known.advised)}.`,
    cents * places.valueAsNumber > 0 &&
      `Rewards come to ${money(cents * places.valueAsNumber)}; the next page adds the fees.`,
  ]
    .filter(Boolean)
    .join(" ");
  output.classList.toggle("notice", hourly < known?.advised);
}

output.form.addEventListener("input", show);
show();
