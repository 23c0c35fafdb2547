"use strict";

const container = document.getElementById("api-browser");
// By default it would send the description's address to a validator on the web.
SwaggerUIBundle({ domNode: container, url: container.dataset.schema, deepLinking: true, validatorUrl: null });
