// Sets the content security policy in a sandboxed frame, where index.html leaves it in a template.
//
// Such a frame has no origin, and Safari then lets 'self' match nothing. So the server's own origin is named beside it.

const template = document.getElementById("policy");
if (template instanceof HTMLTemplateElement) {
  const policy = /** @type {HTMLMetaElement} */ (template.content.querySelector("meta"));
  policy.content = policy.content.replaceAll("'self'", `'self' ${location.origin}`);
  document.head.append(policy);
}
