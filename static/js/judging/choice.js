// A judge who cannot tell has chosen nothing to be sure of.

const CANNOT_TELL = "3";

export function skipConfidenceOfTie(form) {
  const { choice, confidence } = form.elements;
  if (!(choice?.length > 2 && confidence)) return;
  const update = () => {
    confidence[0].closest("fieldset").disabled = choice.value === CANNOT_TELL;
  };
  form.addEventListener("input", update);
  update();
}
