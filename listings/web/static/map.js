const container = document.getElementById("map");
const pins = JSON.parse(container.dataset.pins);
const map = L.map(container, { renderer: L.canvas({ tolerance: 6 }) });

map.fitBounds(pins.map((pin) => pin.position), { maxZoom: 16, padding: [30, 30] });

L.tileLayer("https://tile.openstreetmap.org/{z}/{x}/{y}.png", {
  maxZoom: 19,
  // OpenStreetMap's tile policy asks for a referrer.
  referrerPolicy: "origin",
  attribution: '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors',
}).addTo(map);

// Built from nodes, since Leaflet would take a string for HTML.
function popup(pin) {
  const link = document.createElement("a");
  link.href = `${container.dataset.listings}/${pin.id}`;
  link.textContent = pin.title;
  const content = document.createElement("div");
  content.append(link, document.createElement("br"), pin.facts);
  return content;
}

for (const pin of pins) {
  const look = { radius: 7, weight: 2, color: "#fff", fillColor: "#2f55d4", fillOpacity: 1 };
  const marker = L.circleMarker(pin.position, look).bindPopup(() => popup(pin)).addTo(map);
  if (pins.length === 1) marker.openPopup();
}
