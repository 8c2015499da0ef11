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
function popup(neighbours) {
  const content = document.createElement("div");
  for (const pin of neighbours) {
    const link = document.createElement("a");
    link.href = `${container.dataset.listings}/${pin.id}`;
    link.textContent = pin.title;
    const line = content.appendChild(document.createElement("p"));
    line.append(link, document.createElement("br"), pin.facts);
  }
  return content;
}

// Portals often give a whole district one position.
const places = {};
for (const pin of pins) (places[pin.position] ??= []).push(pin);

for (const neighbours of Object.values(places)) {
  const radius = 7 + 2 * Math.log2(neighbours.length);
  const look = { radius, weight: 2, color: "#fff", fillColor: "#2f55d4", fillOpacity: 1 };
  const marker = L.circleMarker(neighbours[0].position, look).addTo(map);
  marker.bindPopup(() => popup(neighbours), { maxHeight: 260 });
  if (pins.length === 1) marker.openPopup();
}
