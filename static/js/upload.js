// Shows how far an upload is, and refuses one that is too large before any of it is sent.
const form = document.querySelector("#upload");
const status = form.querySelector("[role=status]");
const progress = form.querySelector("progress");
const picker = form.elements.files;

picker.addEventListener("change", () => {
  const bytes = [...picker.files].reduce((sum, file) => sum + file.size, 0);
  const { mostBytes, mostFiles } = form.dataset;
  let problem = "";
  if (picker.files.length > mostFiles) problem = `Put more than ${mostFiles} files in a zip.`;
  if (bytes > mostBytes) problem = `This is more than ${mostBytes / 1e9} GB. Use tidings ingest.`;
  picker.setCustomValidity(problem);
  picker.reportValidity();
});

function showBusy(message) {
  status.textContent = message;
  status.hidden = progress.hidden = !message;
  for (const button of form.querySelectorAll("button")) button.disabled = Boolean(message);
}

function showFailure(message) {
  showBusy("");
  status.textContent = message;
  status.hidden = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const request = new XMLHttpRequest(); // fetch does not report progress
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.onerror = () => showFailure("The upload was cut off. Try again.");
  request.onload = () => {
    const next = request.getResponseHeader("HX-Redirect");
    if (!next) return showFailure(request.response?.body.textContent || request.statusText);
    showBusy("Reading the files…");
    progress.removeAttribute("value");
    location.assign(next);
  };
  request.open("POST", form.action);
  request.responseType = "document";
  request.setRequestHeader("HX-Request", "true"); // answer with an address or a bare message
  request.send(new FormData(form, event.submitter));
  showBusy("Uploading…");
});

// Going back shows the page as it was left.
addEventListener("pageshow", () => showBusy(""));
