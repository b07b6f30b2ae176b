const LOOPBACK = /^(localhost|.*\.localhost|127\.\d+\.\d+\.\d+|\[::1\]|0\.0\.0\.0)$/;

function currentLink() {
  globalThis.kmeansTab.flush();
  // A link from inside a course page opens the whole app.
  const parts = location.search.slice(1).split("&");
  const search = parts.filter((part) => !/^embed(_options)?=/.test(part)).join("&");
  return Object.assign(new URL(location), { search }).href;
}

export default function ({ data: texts, parentElement }) {
  const [box, button, status, field] = ["section", "button", "p", "input"].map((tag) => document.createElement(tag));
  button.textContent = texts.copy_link;
  status.role = "status";
  Object.assign(field, { readOnly: true, hidden: true, ariaLabel: texts.copy_by_hand });
  button.onclick = async () => {
    field.value = currentLink();
    let copied = true;
    try {
      await navigator.clipboard.writeText(field.value);
    } catch {
      // Plain http on a classroom network has no clipboard interface.
      field.hidden = false;
      field.select();
      copied = document.execCommand("copy");
    }
    const local = LOOPBACK.test(location.hostname) ? texts.link_local : "";
    status.textContent = [copied && texts.copied, local, texts.caveat, !copied && texts.copy_by_hand]
      .filter(Boolean)
      .join(" ");
    setTimeout(() => field.hidden && status.replaceChildren(), 20_000);
    box.scrollIntoView({ block: "nearest" });
  };
  box.append(button, status, field);
  parentElement.querySelector("section")?.remove();
  parentElement.append(box);
}
