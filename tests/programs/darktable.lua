-- What a test can do in darktable. The test's own lines follow these.
local darktable = require "darktable"

-- Importing reads a photo's sidecar, as the start-up check for updated XMP files does.
local function read(name)
  return darktable.database.import(os.getenv("PHOTOS") .. "/" .. name)
end

-- A photo as the library remembers it, whatever its sidecar says.
local function remembered(name)
  for _, photo in ipairs(darktable.database) do
    if photo.filename == name then return photo end
  end
end

local function show(photo)
  local fields = {photo.filename, photo.rating, photo.title, photo.description, tostring(photo.green)}
  for _, tag in ipairs(darktable.tags.get_tags(photo)) do
    if not tag.name:find("^darktable|") then table.insert(fields, tag.name) end
  end
  print("photo\t" .. table.concat(fields, "\t"))
end

local function attach(photo, name)
  darktable.tags.attach(darktable.tags.create(name), photo)
end

local function detach(photo, name)
  darktable.tags.detach(darktable.tags.find(name), photo)
end

-- Tagging from Lua writes no sidecar, but rating does.
local function rate(photo, stars)
  photo.rating = stars
end
