// Names a ZIP that is too large at once. The server would only hang up on it.

for (const input of document.querySelectorAll("[data-most-mb]")) {
  input.addEventListener("change", () => {
    const [[file], most] = [input.files, input.dataset.mostMb];
    const isTooLarge = file?.size > most * 1e6;
    input.setCustomValidity(isTooLarge ? `${file.name} is over the limit of ${most} MB.` : "");
    input.reportValidity();
  });
}
